package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/project"
)

const vendorManifest = "vendor/modules.txt"

// A query is a question to the go command.
type query struct{ dir, pattern string }

// queryFor returns the query that finds the package of a file.
func queryFor(name string) query {
	dir := filepath.Dir(name)
	root := project.ModuleRoot(dir)
	if root == "" {
		return query{dir, "file=" + name}
	}
	rel, _ := project.Rel(root, dir)
	return query{root, "./" + rel}
}

// A listing is the go command's answer: files and imports, but no types.
type listing struct {
	roots []*packages.Package
	// frozen holds a digest of the files of each package that is not expected
	// to change: the standard library, and released versions of modules.
	frozen map[*packages.Package]digest
	// dirs and modules are the places whose files the answer depends on.
	dirs, modules []string
	inputs        digest
}

// listing returns the answer to a query, and asks only if it may have changed.
func (c *check) listing(ctx context.Context, q query) (*listing, error) {
	if old := c.view.listings[q]; old != nil && old.inputs == c.digestHeaders(c.sourcesOf(old, q)) {
		return old, nil
	}
	asked := time.Now()
	program, err := driver.Load(ctx, driver.Request{Dir: q.dir, Patterns: []string{q.pattern}, Tests: c.survey.Tests, Overlay: c.files.buffers})
	if err != nil {
		return nil, err
	}

	roots := program.Roots()
	list := &listing{roots: roots, frozen: map[*packages.Package]digest{}, modules: []string{q.dir}}
	inModule := slices.ContainsFunc(roots, func(root *packages.Package) bool { return root.Module != nil })
	complete := true
	for pkg := range packages.Postorder(roots) {
		complete = complete && len(pkg.Errors) == 0
		if inModule && !isLocal(pkg.Module) {
			list.frozen[pkg] = digestStamps(pkg.CompiledGoFiles)
			continue
		}
		list.dirs = append(list.dirs, pkg.Dir)
		if pkg.Module != nil && !slices.Contains(list.modules, pkg.Module.Dir) {
			list.modules = append(list.modules, pkg.Module.Dir)
		}
	}
	// Two kinds of answer never count as current: one that a write may have
	// overtaken, and one with errors, since any file might supply what it lacks.
	sources := c.sourcesOf(list, q)
	inputs := c.digestHeaders(sources)
	if complete && !slices.ContainsFunc(sources, func(name string) bool { return stampOf(name).writtenSince(asked) }) {
		list.inputs = inputs
	}
	c.view.listings[q] = list
	return list, nil
}

// isLocal reports whether a module is a directory that the user may edit.
func isLocal(module *packages.Module) bool {
	if module != nil && module.Replace != nil {
		module = module.Replace
	}
	return module != nil && module.Version == ""
}

func digestStamps(names []string) digest {
	var stamps []byte
	for _, name := range names {
		stamps = fmt.Appendln(stamps, name, stampOf(name))
	}
	return sha256.Sum256(stamps)
}

// sourcesOf returns the files that the go command reads to make a listing.
func (c *check) sourcesOf(list *listing, q query) []string {
	var names []string
	for _, dir := range list.dirs {
		names = append(names, c.files.goFiles(dir)...)
	}
	for _, dir := range list.modules {
		names = append(names, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum"), filepath.Join(dir, vendorManifest))
	}
	if work, _ := project.FindWorkspace(q.dir); work != nil { // the survey reports a faulty one
		names = append(names, filepath.Join(work.Dir, "go.work"), filepath.Join(work.Dir, vendorManifest))
		for _, dir := range work.Modules {
			names = append(names, filepath.Join(dir, "go.mod"))
		}
	}
	return names
}

func (c *check) digestHeaders(names []string) digest {
	hash := sha256.New()
	fmt.Fprintln(hash, c.survey.Tests)
	for _, name := range names {
		header := c.files.fingerprint(name).header
		hash.Write(append([]byte(name), header[:]...))
	}
	return digest(hash.Sum(nil))
}

// packageOf returns the package that holds a file, or nil.
func (l *listing) packageOf(name string) *packages.Package {
	for _, pkg := range l.roots {
		if slices.Contains(pkg.GoFiles, name) {
			return pkg
		}
	}
	return nil
}

func (w *Workspace) findGoDirs(ctx context.Context) error {
	if w.goDirs != nil {
		return nil
	}
	cmd := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOMODCACHE")
	cmd.Env = append(os.Environ(), "GO111MODULE=off") // no go.mod has a say in these
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("go env: %w: %s", err, exit.Stderr)
	}
	if err != nil {
		return fmt.Errorf("the go command is needed to load packages: %w", err)
	}
	w.goDirs = strings.Split(strings.TrimSpace(string(out)), "\n")
	return nil
}
