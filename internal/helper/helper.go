// Package helper decides how a fix reaches the backoff package, and makes the
// copy of it that `retrylint init` writes.
package helper

import (
	"fmt"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/project"
)

// ModulePath is the import path of the helper as a module of its own.
const ModulePath = known.HelperModule

const packageName = "backoff"

// copyDirs are the places for a copy, in order of preference.
var copyDirs = []string{"internal/backoff", "internal/retrybackoff"}

// A Helper is the backoff package as one module can reach it.
type Helper struct {
	// Path is the import path for fixes to write, whether or not the package
	// is there yet. It is empty if no fix can use the helper.
	Path string
	// Name is the name that the package declares.
	Name string
	// Dir is the package's directory, if that is in the user's module.
	Dir   string
	State State

	symbols  symbolSet
	obstacle string
}

// A State says what stands at a helper's import path.
type State int

// The states of a helper.
const (
	Unreachable State = iota // nothing, and nothing can be put there
	Missing                  // nothing yet
	Outdated                 // an unedited copy that this release can upgrade
	Current                  // a copy by this release or a later one
	Edited                   // a copy that the user has changed
	Provided                 // a required module, or a package that the settings name
)

// Analyzer yields the *Helper of the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:     "retryhelper",
	Doc:      "find the backoff package that retrylint's fixes import",
	Requires: []*analysis.Analyzer{config.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		h, err := Of(pass.ResultOf[config.Analyzer].(*config.Config))
		if err != nil {
			return nil, err
		}
		return h.For(pass.Pkg), nil
	},
	ResultType: reflect.TypeFor[*Helper](),
}

// Of returns the helper of the packages that a configuration is for.
func Of(cfg *config.Config) (*Helper, error) {
	switch {
	case cfg.Home.IsModule:
		return Locate(cfg.Home.Dir, cfg.HelperPath)
	case cfg.HelperPath != "":
		return provided(cfg.HelperPath), nil
	}
	return unreachable("the package is not in one of your modules"), nil
}

// Locate returns the helper of the module at root: the configured import path,
// if any; else the helper's module, if required; else a copy.
func Locate(root, configured string) (*Helper, error) {
	name := filepath.Join(root, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.ParseLax(name, data, nil)
	if err != nil {
		return nil, err
	}
	if mod.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	own := mod.Module.Mod.Path
	if own == "std" || own == "cmd" {
		return unreachable("the package is part of Go"), nil
	}
	if configured != "" {
		return locateConfigured(root, mod, configured)
	}
	if slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == ModulePath }) {
		h, err := locateRequired(root, ModulePath)
		if err != nil || h.State == Provided {
			return h, err
		}
	}

	var free *Helper
	for _, dir := range copyDirs {
		h, err := inspect(root, dir, path.Join(own, dir))
		if err != nil {
			return nil, err
		}
		switch h.State {
		case Outdated, Current, Edited:
			return h, nil
		case Missing:
			if free == nil {
				free = h
			}
		}
	}
	if free == nil {
		return unreachable(strings.Join(copyDirs, " and ") + " are taken; set `helper` in " + config.FileName), nil
	}
	return free, nil
}

func locateConfigured(root string, mod *modfile.File, importPath string) (*Helper, error) {
	work, err := project.FindWorkspace(root)
	if err != nil {
		return nil, err
	}
	members := []string{root}
	if work != nil {
		members = append(members, work.Modules...)
	}
	// The longest module path that leads to the package provides it.
	var provider, providerRoot string
	consider := func(modulePath, root string) {
		if within(modulePath, importPath) && len(modulePath) > len(provider) {
			provider, providerRoot = modulePath, root
		}
	}
	for _, member := range members {
		data, err := os.ReadFile(filepath.Join(member, "go.mod"))
		if err != nil {
			return nil, err
		}
		consider(modfile.ModulePath(data), member)
	}
	for _, r := range mod.Require {
		consider(r.Mod.Path, "")
	}
	switch {
	case provider == "":
		return unreachable("no required module provides the helper; run `go get " + importPath + "`"), nil
	case providerRoot == "":
		return locateRequired(root, importPath)
	}
	return inspect(providerRoot, importPath[len(provider):], importPath)
}

// locateRequired returns a package of a required module. A vendor directory
// holds only the packages that something already imports.
func locateRequired(root, importPath string) (*Helper, error) {
	work, err := project.FindWorkspace(root)
	if err != nil {
		return nil, err
	}
	if work != nil {
		root = work.Dir
	}
	vendor := filepath.Join(root, "vendor")
	if !project.Exists(filepath.Join(vendor, "modules.txt")) {
		return provided(importPath), nil
	}
	pkg, err := readPackage(filepath.Join(vendor, filepath.FromSlash(importPath)))
	if err != nil {
		return nil, err
	}
	if len(pkg.files) == 0 {
		return unreachable(importPath + " is not vendored"), nil
	}
	return &Helper{Path: importPath, Name: pkg.name, State: Provided, symbols: pkg.symbols}, nil
}

func within(parent, importPath string) bool { return strings.HasPrefix(importPath+"/", parent+"/") }

// provided takes it on trust that a package out of sight has the core's symbols.
func provided(importPath string) *Helper {
	return &Helper{Path: importPath, Name: packageName, State: Provided, symbols: core().symbols}
}

func unreachable(obstacle string) *Helper { return &Helper{Name: packageName, obstacle: obstacle} }

// For returns the helper as a package of the module can reach it.
func (h *Helper) For(pkg *types.Package) *Helper {
	if pkg.Path() == h.Path {
		return unreachable("the helper cannot import itself")
	}
	internal := strings.LastIndex(h.Path+"/", "/internal/")
	if internal >= 0 && pkg.Path() != "command-line-arguments" && !within(h.Path[:internal], strings.TrimSuffix(pkg.Path(), "_test")) {
		return unreachable("this package may not import " + h.Path)
	}
	return h
}

// Has reports whether the helper is there now, with all of these symbols.
// Methods are spelled "Type.Method".
func (h *Helper) Has(symbols ...string) bool {
	return h.State != Unreachable && h.State != Missing && h.symbols.has(symbols)
}

// WouldHave reports whether Has will hold once Files are written.
func (h *Helper) WouldHave(symbols ...string) bool {
	if h.State == Missing || h.State == Outdated {
		return core().symbols.has(symbols)
	}
	return h.Has(symbols...)
}

// Obstacle says why a fix cannot have what it needs of the helper.
func (h *Helper) Obstacle() string {
	switch h.State {
	case Unreachable:
		return h.obstacle
	case Edited:
		return "the edited copy of the helper lacks what it needs; delete the copy and run `retrylint init`"
	}
	return h.Path + " lacks what it needs"
}

// Key is a text that changes whenever the helper would change a finding or a
// fix, provided that the configuration and the package's path stay the same.
func (h *Helper) Key() string {
	return fmt.Sprintln(path.Base(h.Path), h.Name, h.State, h.obstacle, slices.Sorted(maps.Keys(h.symbols)))
}
