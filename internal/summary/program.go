package summary

import (
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Program is the code that is visible from one package.
type Program struct {
	// Path is the import path of the package under analysis.
	Path string

	own        func() *Package
	imported   map[string]*summary
	transports bool
}

// Package returns the visible functions of a package.
func (p *Program) Package(path string) *Package {
	if path == p.Path {
		return p.own()
	}
	if s := p.imported[path]; s != nil {
		return s.bodies()
	}
	return &Package{}
}

// Func returns the body of a function, or nil if it is not visible.
func (p *Program) Func(fn known.Symbol) *ir.Func {
	if fn.Pkg != p.Path && p.imported[fn.Pkg] == nil {
		return nil
	}
	return p.Package(fn.Pkg).byName[fn.Name]
}

// HasTransports reports whether any visible HTTP client may retry by itself.
func (p *Program) HasTransports() bool { return p.transports }

// A Package is the function bodies of one package.
type Package struct {
	Funcs []*ir.Func

	byName map[string]*ir.Func
	stores map[known.Symbol][]Store
}

// A Store is an instruction that assigns to a field or package-level variable.
type Store struct {
	Func  *ir.Func
	Instr ir.Ref
}

// Stores lists the assignments, outside tests, to a package-level variable or
// to a followed field.
func (p *Package) Stores(to known.Symbol) []Store { return p.stores[to] }

func newPackage(funcs []*ir.Func) *Package {
	p := &Package{Funcs: funcs, byName: map[string]*ir.Func{}, stores: map[known.Symbol][]Store{}}
	for _, fn := range funcs {
		p.byName[fn.Symbol.Name] = fn
		for i := range fn.Instrs {
			if in := &fn.Instrs[i]; in.Op == ir.Store && !fn.InTest {
				if to, ok := destination(fn, in.Args[0]); ok {
					p.stores[to] = append(p.stores[to], Store{fn, ir.Ref(i)})
				}
			}
		}
	}
	return p
}

func destination(fn *ir.Func, addr ir.Ref) (known.Symbol, bool) {
	if addr < 0 {
		c := fn.Consts[^addr]
		return c.Symbol, c.Kind == ir.Global
	}
	if in := &fn.Instrs[addr]; in.Op == ir.FieldAddr {
		return fn.Detail(in).Symbol, fn.Detail(in).Followed
	}
	return known.Symbol{}, false
}
