// Package driver loads packages and runs an analyzer over them in one process.
//
// Unlike x/tools' checker, it holds the syntax of only the packages in hand:
// of a finished package it keeps the types and the facts.
package driver

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Request says what to load.
type Request struct {
	Dir      string
	Patterns []string
	Tags     string // as for go build
	Tests    bool
	// Overlay holds files to use instead of those on disk, by absolute name.
	Overlay map[string][]byte
}

// A Program is the import graph of the requested packages.
type Program struct {
	Fset *token.FileSet

	roots   []*packages.Package
	overlay map[string][]byte
}

// Load lists the requested packages and their dependencies. A fault of a
// single package is no error here; Analyze reports it.
func Load(ctx context.Context, req Request) (*Program, error) {
	env, err := readEnv(ctx, req.Dir)
	if err != nil {
		return nil, err
	}
	if err := CheckToolchain(env.GOVERSION); err != nil {
		return nil, err
	}
	cfg := &packages.Config{
		Context: ctx,
		Dir:     req.Dir,
		Tests:   req.Tests,
		Overlay: req.Overlay,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports |
			packages.NeedDeps | packages.NeedModule | packages.NeedTypesSizes | packages.NeedForTest,
	}
	if req.Tags != "" {
		cfg.BuildFlags = []string{"-tags=" + req.Tags}
	}
	roots, err := packages.Load(cfg, req.Patterns...)
	found := slices.ContainsFunc(roots, func(p *packages.Package) bool { return p.Name != "" })
	switch {
	case !found && env.GOMOD == os.DevNull && (env.GOWORK == "" || env.GOWORK == "off"):
		return nil, fmt.Errorf("no go.mod in %s or any directory above it; run retrylint inside a Go module", req.Dir)
	case err != nil:
		// go/packages frames the go command's own, clearer, words.
		if _, said, ok := strings.Cut(err.Error(), "stderr: "); ok {
			err = errors.New(strings.TrimSpace(said))
		}
		return nil, err
	case len(roots) == 0:
		return nil, fmt.Errorf("no packages match %s", strings.Join(req.Patterns, " "))
	}
	return &Program{Fset: token.NewFileSet(), roots: withoutRepeats(roots), overlay: req.Overlay}, nil
}

// withoutRepeats leaves one root for each file, as go vet does: a package's
// test variant stands for the package, and generated test mains are dropped.
func withoutRepeats(roots []*packages.Package) []*packages.Package {
	repeats := map[string]bool{}
	for _, p := range roots {
		if p.ForTest != "" {
			repeats[p.ForTest+".test"] = true
			repeats[p.PkgPath] = true
		}
	}
	return slices.DeleteFunc(roots, func(p *packages.Package) bool { return repeats[p.ID] })
}

func (p *Program) readFile(name string) ([]byte, error) {
	if text, ok := p.overlay[name]; ok {
		return text, nil
	}
	return os.ReadFile(name)
}
