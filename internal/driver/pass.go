package driver

import (
	"go/ast"
	"go/types"
	"iter"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
)

// A factKey identifies a fact within the package that exported it.
type factKey struct {
	object types.Object // nil for a fact about the package
	kind   reflect.Type
}

// newPass returns the part of a pass that a package's analyzers share.
func (r *run) newPass(n *node, files []*ast.File, info *types.Info) analysis.Pass {
	module := &analysis.Module{}
	if m := n.Module; m != nil {
		module = &analysis.Module{Path: m.Path, Version: m.Version, Main: m.Main, Dir: m.Dir, GoMod: m.GoMod, GoVersion: m.GoVersion}
	}
	return analysis.Pass{
		Fset:         r.Fset,
		Files:        files,
		OtherFiles:   n.OtherFiles,
		IgnoredFiles: n.IgnoredFiles,
		Pkg:          n.types,
		TypesInfo:    info,
		TypesSizes:   n.TypesSizes,
		Module:       module,
		ReadFile:     r.readFile,
		Report:       func(analysis.Diagnostic) {},

		ImportObjectFact:  func(obj types.Object, fact analysis.Fact) bool { return r.importFact(obj.Pkg(), obj, fact) },
		ImportPackageFact: func(pkg *types.Package, fact analysis.Fact) bool { return r.importFact(pkg, nil, fact) },
		ExportObjectFact: func(obj types.Object, fact analysis.Fact) {
			if obj.Pkg() != n.types {
				panic("a fact was exported for another package's " + obj.String())
			}
			n.facts[factKey{obj, reflect.TypeOf(fact)}] = fact
		},
		ExportPackageFact: func(fact analysis.Fact) { n.facts[factKey{nil, reflect.TypeOf(fact)}] = fact },
		AllObjectFacts: func() (all []analysis.ObjectFact) {
			for dep := range r.closure(n) {
				for key, fact := range dep.facts {
					if key.object != nil {
						all = append(all, analysis.ObjectFact{Object: key.object, Fact: fact})
					}
				}
			}
			return all
		},
		AllPackageFacts: func() (all []analysis.PackageFact) {
			for dep := range r.closure(n) {
				for key, fact := range dep.facts {
					if key.object == nil {
						all = append(all, analysis.PackageFact{Package: dep.types, Fact: fact})
					}
				}
			}
			return all
		},
	}
}

// importFact needs no lock: an analyzer can name only its own package and
// that package's dependencies, which are finished.
func (r *run) importFact(pkg *types.Package, obj types.Object, into analysis.Fact) bool {
	owner, ok := r.byTypes.Load(pkg)
	if !ok {
		return false
	}
	fact, ok := owner.(*node).facts[factKey{obj, reflect.TypeOf(into)}]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}

// closure yields a package and all that it depends on.
func (r *run) closure(n *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for pkg := range packages.Postorder([]*packages.Package{n.Package}) {
			if !yield(r.nodes[pkg]) {
				return
			}
		}
	}
}
