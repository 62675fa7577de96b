// Package workspace runs the rules on the files of an editor, and keeps types
// and facts in memory so that only what has changed is checked again.
//
// It is never told of changes. Each check compares what it remembers with the
// buffers and with the sizes and times of the files on disk, so its result is
// right whether or not the editor watches files.
package workspace

import (
	"context"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/suite"
)

// Buffers holds the text of the open files, by absolute name.
type Buffers map[string][]byte

// A Workspace remembers the packages of any number of modules. It is not safe
// for concurrent use.
type Workspace struct {
	rules   []*analysis.Analyzer
	fset    *token.FileSet
	disk    disk
	goDirs  []string // GOROOT and the module cache, once known
	views   map[string]*view
	current *view // of the last check
}

// A view is the packages as the go command sees them from one module.
type view struct {
	listings map[query]*listing
	// packages holds the latest state of each. Views share those that are equal.
	packages map[slot]*checked
}

// A slot is the place of a package in a view. The package of an open file has
// a second one, which nothing imports: its syntax is needed again for the
// rules, and new types would put every importer out of date.
type slot struct {
	id    string
	shown bool
}

// New returns an empty workspace for the given rules or, if nil, for all.
func New(rules []*analysis.Analyzer) *Workspace {
	return &Workspace{rules: rules, fset: token.NewFileSet(), disk: disk{}, views: map[string]*view{}}
}

// A CompileError says that the user's code does not compile, which is usual
// while it is being typed.
type CompileError struct{ error }

// Check returns what the rules say about one of the buffers. If ctx is
// cancelled, the packages that are finished are kept for the next check.
func (w *Workspace) Check(ctx context.Context, buffers Buffers, name string) (*Report, error) {
	if err := w.findGoDirs(ctx); err != nil {
		return nil, err
	}
	buffers = maps.Clone(buffers)
	maps.DeleteFunc(buffers, func(name string, _ []byte) bool { return w.isDependency(name) })
	text, ok := buffers[name]
	if !ok {
		return &Report{}, nil
	}
	// Half an import would otherwise cost a run of the go command.
	if _, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly); err != nil {
		return nil, &CompileError{err}
	}

	q := queryFor(name)
	c := &check{Workspace: w, files: files{buffers, w.disk}, view: w.viewOf(q.dir), cancelled: func() bool { return ctx.Err() != nil }}
	c.suite = suite.New(suite.Options{Rules: w.rules, Cancelled: c.cancelled})
	var err error
	if c.survey, err = c.suite.Survey(q.dir); err != nil {
		return nil, err
	}
	list, err := c.listing(ctx, q)
	if err != nil {
		return nil, err
	}
	pkg := list.packageOf(name)
	if pkg == nil {
		return &Report{}, nil // a test, or a file for another build
	}
	result, err := c.run(ctx, list, pkg)
	if err != nil {
		return nil, err
	}
	return c.report(result, name), nil
}

func (w *Workspace) viewOf(dir string) *view {
	if w.views[dir] == nil {
		w.views[dir] = &view{listings: map[query]*listing{}, packages: map[slot]*checked{}}
	}
	w.current = w.views[dir]
	return w.current
}

// Trim forgets what none of the open files needs. It spares the module that
// was checked last, since an editor may close one file just to open the next.
func (w *Workspace) Trim(buffers Buffers) {
	open := map[query]bool{}
	for name := range buffers {
		open[queryFor(name)] = true
	}
	for dir, v := range w.views {
		maps.DeleteFunc(v.listings, func(q query, _ *listing) bool { return !open[q] })
		maps.DeleteFunc(v.packages, func(s slot, _ *checked) bool { return s.shown && !v.lists(s.id) })
		if len(v.listings) == 0 && v != w.current {
			delete(w.views, dir)
		}
	}
}

func (v *view) lists(id string) bool {
	for _, list := range v.listings {
		for _, root := range list.roots {
			if root.ID == id {
				return true
			}
		}
	}
	return false
}

// isDependency reports whether a file is one that the user reads but does not
// maintain.
func (w *Workspace) isDependency(name string) bool {
	dirs := slices.Clone(w.goDirs)
	if manifest := project.Find(filepath.Dir(name), vendorManifest); manifest != "" {
		dirs = append(dirs, filepath.Dir(manifest))
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, inside := project.Rel(dir, name)
		return inside
	})
}
