// Package project finds the directories and files that surround a package.
//
// It goes by the file system, because drivers fill in Pass.Module unevenly.
package project

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// Find returns the file of that name in dir or the nearest directory above,
// or "". It looks no higher than the root of a git repository.
func Find(dir, name string) string {
	return findUp(dir, name, func(dir string) bool { return Exists(filepath.Join(dir, ".git")) })
}

// ModuleRoot returns the directory of the go.mod that governs dir, or "".
func ModuleRoot(dir string) string {
	if gomod := findUp(dir, "go.mod", nil); gomod != "" {
		return filepath.Dir(gomod)
	}
	return ""
}

// A Workspace is a go.work file.
type Workspace struct {
	Dir     string
	Modules []string // their root directories
}

// FindWorkspace returns the workspace that the go command uses in dir, or nil.
func FindWorkspace(dir string) (*Workspace, error) {
	name := os.Getenv("GOWORK")
	if name == "" || name == "auto" {
		name = findUp(dir, "go.work", nil)
	}
	if name == "" || name == "off" {
		return nil, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.ParseWork(name, data, nil)
	if err != nil {
		return nil, err
	}
	work := &Workspace{Dir: filepath.Dir(name)}
	for _, use := range file.Use {
		root := filepath.FromSlash(use.Path)
		if !filepath.IsAbs(root) {
			root = filepath.Join(work.Dir, root)
		}
		work.Modules = append(work.Modules, root)
	}
	return work, nil
}

// MainModules returns the root directories of the modules that the go command
// works on in dir.
func MainModules(dir string) ([]string, error) {
	work, err := FindWorkspace(dir)
	if err != nil {
		return nil, err
	}
	if work != nil {
		return work.Modules, nil
	}
	if root := ModuleRoot(dir); root != "" {
		return []string{root}, nil
	}
	return nil, nil
}

// Exists reports whether there is a file or directory of that name.
func Exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Rel returns name relative to dir, with slashes, and whether it lies in dir.
func Rel(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	if err != nil || !filepath.IsLocal(rel) {
		return filepath.ToSlash(name), false
	}
	return filepath.ToSlash(rel), true
}

func findUp(dir, name string, last func(dir string) bool) string {
	for {
		if file := filepath.Join(dir, name); Exists(file) {
			return file
		}
		parent := filepath.Dir(dir)
		if parent == dir || last != nil && last(dir) {
			return ""
		}
		dir = parent
	}
}
