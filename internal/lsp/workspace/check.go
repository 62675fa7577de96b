package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/suite"
)

// A checked is one state of a package. It never changes.
type checked struct {
	*driver.State
	// The state holds for as long as these two stay the same.
	inputs  digest
	imports map[string]*checked
	// verdict is set in the slot of a shown package.
	verdict *verdict
}

// A verdict is what the rules say about a package.
type verdict struct {
	*report.Result
	importNames edit.Names
}

// A check brings one package and its dependencies up to date. It is the
// driver's memory for that run.
type check struct {
	*Workspace
	files     files
	view      *view
	suite     *suite.Suite
	survey    suite.Survey
	cancelled func() bool

	root    *packages.Package
	inputs  map[*packages.Package]digest
	verdict *verdict // once the driver has visited root

	mu     sync.Mutex
	states map[*packages.Package]*checked // of the packages that are done
}

// run returns the current state of root, one of the listing's packages.
func (c *check) run(ctx context.Context, list *listing, root *packages.Package) (*checked, error) {
	c.root, c.inputs, c.states = root, map[*packages.Package]digest{}, map[*packages.Package]*checked{}
	for pkg := range packages.Postorder([]*packages.Package{root}) {
		c.inputs[pkg] = c.inputsOfPackage(list, pkg)
	}
	defer c.releaseFiles(c.fset.Base())
	faults, err := driver.NewProgram(c.fset, root, c.files.buffers).Analyze(ctx, driver.Job{
		Analyzer: c.suite.Check,
		Opaque:   suite.Opaque,
		Memory:   c,
		Visit: func(pkg *driver.Package) {
			c.verdict = &verdict{pkg.Result.(*report.Result), edit.ImportNames(pkg.Types)}
		},
	})
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 {
		return nil, list.blame(faults[0])
	}
	return c.states[root], nil
}

// blame returns a *CompileError unless no edit could mend the fault.
func (l *listing) blame(fault driver.Fault) error {
	err := fault.Errors[0]
	if _, panicked := errors.AsType[*crash.Error](err); panicked {
		return err
	}
	for pkg := range l.frozen {
		if pkg.ID == fault.ID && len(pkg.GoFiles) > 0 {
			return fmt.Errorf("cannot load %s: %w", pkg.PkgPath, err)
		}
	}
	return &CompileError{err}
}

// inputsOfPackage returns a digest of all but the imports that a state rests on.
func (c *check) inputsOfPackage(list *listing, pkg *packages.Package) digest {
	if stamps, ok := list.frozen[pkg]; ok {
		return stamps
	}
	hash := sha256.New()
	fmt.Fprintln(hash, c.survey.FactsKey)
	if pkg == c.root {
		fmt.Fprintln(hash, c.survey.FindingsKey)
	}
	if m := pkg.Module; m != nil {
		fmt.Fprintln(hash, m.Path, m.Version, m.GoVersion)
	}
	for _, name := range pkg.CompiledGoFiles {
		text := c.files.fingerprint(name).text
		hash.Write(append([]byte(name), text[:]...))
	}
	return digest(hash.Sum(nil))
}

func (c *check) slotOf(pkg *packages.Package) slot { return slot{pkg.ID, pkg == c.root} }

func (c *check) importsOf(pkg *packages.Package) map[string]*checked {
	imports := map[string]*checked{}
	for path, imported := range pkg.Imports {
		imports[path] = c.states[imported]
	}
	return imports
}

// Recall implements driver.Memory.
func (c *check) Recall(pkg *packages.Package) *driver.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	slot, imports := c.slotOf(pkg), c.importsOf(pkg)
	// This view comes first: an equal state from another would put the
	// package's importers out of date.
	for _, v := range slices.AppendSeq([]*view{c.view}, maps.Values(c.views)) {
		if state := v.packages[slot]; state != nil && state.inputs == c.inputs[pkg] && maps.Equal(state.imports, imports) {
			c.states[pkg], c.view.packages[slot] = state, state
			return state.State
		}
	}
	return nil
}

// Keep implements driver.Memory.
func (c *check) Keep(pkg *packages.Package, finished *driver.State) {
	if pkg == c.root && c.cancelled() {
		return // the rules may have stopped half way
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	state := &checked{State: finished, inputs: c.inputs[pkg], imports: c.importsOf(pkg)}
	if pkg == c.root {
		state.verdict = c.verdict
	}
	c.states[pkg], c.view.packages[c.slotOf(pkg)] = state, state
}

// releaseFiles sees to it that the files parsed since base leave the file set:
// at once if no state has them, or else when nothing refers to that state.
func (c *check) releaseFiles(base int) {
	owners := map[*token.File]*checked{}
	for _, state := range c.states {
		for _, file := range state.Files {
			if file.Base() >= base {
				owners[file] = state
			}
		}
	}
	for _, file := range slices.Collect(c.fset.Iterate) {
		if owner := owners[file]; owner != nil {
			runtime.AddCleanup(owner, c.fset.RemoveFile, file)
		} else if file.Base() >= base {
			c.fset.RemoveFile(file)
		}
	}
}
