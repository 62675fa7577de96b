package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/crash"
)

// A Package is a requested package whose analysis has just ended.
type Package struct {
	ID    string
	Types *types.Package
	// Editable says that the package is the user's, and not a dependency.
	Editable bool
	// Sources holds the text that was parsed, by file name.
	Sources map[string][]byte
	// Result is that of the job's analyzer.
	Result any
}

// A Fault is the reason why a package was not analysed.
type Fault struct {
	ID     string
	Errors []error
	// Blocked lists the requested packages that were skipped because they
	// import this one.
	Blocked []string
}

// A Job is an analysis to run. Its functions are called one at a time.
type Job struct {
	// Analyzer runs on the requested packages. Of it and its prerequisites,
	// those with facts run on dependencies too. Diagnostics are discarded.
	// If it is nil, the requested packages are only type-checked.
	Analyzer *analysis.Analyzer
	// Opaque, if set, names by path the dependencies that would yield no facts.
	// Only their declarations are type-checked, and no analyzer runs on them.
	Opaque func(path string) bool
	// Visit, if set, receives each requested package that has no fault.
	Visit func(*Package)
	// Progress, if set, is told of every package, dependencies included.
	Progress func(Step)
	// Sequential takes one package at a time.
	Sequential bool
	// Memory, if set, spares the work on packages that have not changed.
	Memory Memory
}

// A Step is the end of the work on one package.
type Step struct {
	ID          string
	Done, Total int
	Took        time.Duration
}

// A node is a package in the course of a run.
type node struct {
	*packages.Package
	root bool
	done chan struct{} // closed when the fields below are final

	State
	errors []error
	broken *node // this package or a dependency, if either has errors
}

type run struct {
	*Program
	Job
	nodes     map[*packages.Package]*node
	withFacts []*analysis.Analyzer
	byTypes   sync.Map // *types.Package to *node

	mu       sync.Mutex // serialises the job's functions
	finished int
}

// Analyze runs a job, and returns the faults sorted by package.
func (p *Program) Analyze(ctx context.Context, job Job) ([]Fault, error) {
	r := &run{Program: p, Job: job, nodes: map[*packages.Package]*node{}, withFacts: withFacts(job.Analyzer)}
	for pkg := range packages.Postorder(p.roots) {
		r.nodes[pkg] = &node{Package: pkg, done: make(chan struct{}), State: State{facts: map[factKey]analysis.Fact{}}}
	}
	for _, pkg := range p.roots {
		r.nodes[pkg].root = true
	}
	workers := runtime.GOMAXPROCS(0)
	if job.Sequential {
		workers = 1
	}
	slots := make(chan struct{}, workers)
	var wg sync.WaitGroup
	for _, n := range r.nodes {
		wg.Go(func() {
			defer close(n.done)
			for _, path := range slices.Sorted(maps.Keys(n.Imports)) {
				dep := r.nodes[n.Imports[path]]
				<-dep.done
				n.broken = cmp.Or(n.broken, dep.broken)
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			if ctx.Err() == nil {
				r.resume(n)
			}
		})
	}
	wg.Wait()
	return r.faults(), ctx.Err()
}

func withFacts(a *analysis.Analyzer) []*analysis.Analyzer {
	if a == nil {
		return nil
	}
	var found []*analysis.Analyzer
	for _, required := range a.Requires {
		found = append(found, withFacts(required)...)
	}
	if len(a.FactTypes) > 0 {
		found = append(found, a)
	}
	return found
}

func (r *run) process(n *node) {
	start := time.Now()
	for _, err := range n.Errors {
		if err.Pos == "" {
			n.errors = append(n.errors, errors.New(err.Msg))
		} else {
			n.errors = append(n.errors, err)
		}
	}
	var pkg *Package
	if n.broken == nil && n.errors == nil {
		if err := crash.Catch(func() (err error) { pkg, err = r.analyze(n); return err }); err != nil {
			n.errors = append(n.errors, fmt.Errorf("package %s: %w", n.ID, err))
		}
	}
	if n.errors != nil {
		n.broken = n
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if pkg != nil && r.Visit != nil {
		r.Visit(pkg)
	}
	if r.finished++; r.Progress != nil {
		r.Progress(Step{n.ID, r.finished, len(r.nodes), time.Since(start)})
	}
}

// analyze returns nil for a package that is not to be visited.
func (r *run) analyze(n *node) (*Package, error) {
	if n.PkgPath == "unsafe" {
		n.types = types.Unsafe
		return nil, nil
	}
	files, sources := r.parse(n)
	if n.errors != nil {
		return nil, nil
	}
	if !n.root && (r.withFacts == nil || r.Opaque != nil && r.Opaque(n.PkgPath)) {
		r.typeCheck(n, files, nil)
		return nil, nil
	}
	info := newInfo()
	if r.typeCheck(n, files, info); n.errors != nil || len(files) == 0 || r.Analyzer == nil {
		return nil, nil
	}

	pass, results := r.newPass(n, files, info), map[*analysis.Analyzer]any{}
	for _, a := range r.withFacts {
		if err := execute(a, pass, results); err != nil {
			return nil, err
		}
	}
	if !n.root {
		return nil, nil
	}
	if err := execute(r.Analyzer, pass, results); err != nil {
		return nil, err
	}
	editable := n.Module != nil && n.Module.Main || n.PkgPath == "command-line-arguments"
	return &Package{ID: n.ID, Types: n.types, Editable: editable, Sources: sources, Result: results[r.Analyzer]}, nil
}

func (r *run) parse(n *node) ([]*ast.File, map[string][]byte) {
	var files []*ast.File
	sources := map[string][]byte{}
	for _, name := range n.CompiledGoFiles {
		text, err := r.readFile(name)
		if err != nil {
			n.errors = append(n.errors, err)
			continue
		}
		file, err := parser.ParseFile(r.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			n.errors = append(n.errors, list[0]) // the rest mostly follow from it
		}
		files, n.Files = append(files, file), append(n.Files, r.Fset.File(file.FileStart))
		if n.root {
			sources[name] = text
		}
	}
	return files, sources
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// typeCheck leaves out the bodies of functions if there is no info to fill.
func (r *run) typeCheck(n *node, files []*ast.File, info *types.Info) {
	cfg := &types.Config{
		Importer: importer(func(path string) (*types.Package, error) {
			if dep := n.Imports[path]; dep != nil {
				return r.nodes[dep].types, nil
			}
			return nil, errors.New("the go command did not list it")
		}),
		Error:            func(err error) { n.errors = append(n.errors, err) },
		Sizes:            n.TypesSizes,
		IgnoreFuncBodies: info == nil,
	}
	if n.Module != nil && n.Module.GoVersion != "" {
		cfg.GoVersion = "go" + n.Module.GoVersion
	}
	n.types, _ = cfg.Check(n.PkgPath, r.Fset, files, info) // cfg.Error has them all
	r.byTypes.Store(n.types, n)
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// execute adds the results of an analyzer and its prerequisites to results.
func execute(a *analysis.Analyzer, pass analysis.Pass, results map[*analysis.Analyzer]any) (err error) {
	if _, done := results[a]; done {
		return nil
	}
	for _, required := range a.Requires {
		if err := execute(required, pass, results); err != nil {
			return err
		}
	}
	pass.Analyzer, pass.ResultOf = a, results
	results[a], err = a.Run(&pass)
	return err
}

func (r *run) faults() []Fault {
	blocked := map[*node][]string{}
	for _, pkg := range r.roots {
		if n := r.nodes[pkg]; n.broken != nil && n.broken != n {
			blocked[n.broken] = append(blocked[n.broken], n.ID)
		}
	}
	var faults []Fault
	for _, n := range r.nodes {
		if n.errors != nil {
			faults = append(faults, Fault{n.ID, n.errors, slices.Sorted(slices.Values(blocked[n]))})
		}
	}
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Compare(a.ID, b.ID) })
	return faults
}
