package driver

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
)

// A Memory carries packages from one run to the next. The runs must share a
// file set and an analyzer's types of fact. Its methods are called
// concurrently, but for a package only after they returned for its imports.
type Memory interface {
	// Recall returns a state that still holds, or nil to have the package
	// analysed. A recalled package is not visited.
	Recall(*packages.Package) *State
	// Keep receives each package that was analysed and visited without a fault.
	Keep(*packages.Package, *State)
}

// A State is what importers need of a finished package.
type State struct {
	// Files are the package's entries in the file set.
	Files []*token.File

	types *types.Package
	facts map[factKey]analysis.Fact
}

// Roots returns the requested packages.
func (p *Program) Roots() []*packages.Package { return p.roots }

// NewProgram returns the program of a package that Load has listed before.
func NewProgram(fset *token.FileSet, root *packages.Package, overlay map[string][]byte) *Program {
	return &Program{Fset: fset, roots: []*packages.Package{root}, overlay: overlay}
}

// resume takes a package from the job's memory if it can, or else processes it.
func (r *run) resume(n *node) {
	if r.Memory == nil || n.broken != nil || len(n.Errors) > 0 {
		r.process(n)
		return
	}
	if state := r.Memory.Recall(n.Package); state != nil {
		n.State = *state
		r.byTypes.Store(n.types, n)
		return
	}
	if r.process(n); n.broken == nil {
		r.Memory.Keep(n.Package, new(n.State))
	}
}
