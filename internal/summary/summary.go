// Package summary tells each package what the functions of the others do.
//
// A cheap scan of the typed syntax gives every function a set of effects. Only
// the functions that can matter to a retry are then built as SSA and lowered to
// IR. Both cross package boundaries as one fact.
package summary

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// Analyzer yields the *Program that is visible from the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:       "retrysummary",
	Doc:        "summarise what functions do, for retrylint's rules",
	Run:        run,
	ResultType: reflect.TypeFor[*Program](),
	FactTypes:  []analysis.Fact{new(fact)},
}

func run(pass *analysis.Pass) (any, error) {
	prog := &Program{Path: pass.Pkg.Path(), imported: map[string]*summary{}}
	for _, imported := range pass.Pkg.Imports() {
		var f fact
		pass.ImportPackageFact(imported, &f)
		for _, s := range f.Packages {
			prog.imported[s.Path] = s
			prog.transports = prog.transports || s.Transports
		}
	}
	sc := &scanner{pkg: pass.Pkg, info: pass.TypesInfo, foreign: func(fn known.Symbol) known.Effects {
		if s := prog.imported[fn.Pkg]; s != nil {
			return s.effectsOf(fn.Name)
		}
		return 0
	}}
	fset, files := pass.Fset, pass.Files

	from := provenanceOf(pass)
	if _, described := known.EffectsOf(known.Symbol{Pkg: prog.Path}); described {
		// Importers go by the tables, so nothing is done until the package
		// itself is checked.
		prog.own = sync.OnceValue(func() *Package {
			sc.scan(files)
			return newPackage(sc.build(fset, files, sc.choose(from)))
		})
		return prog, nil
	}

	sc.scan(files)
	own := sc.summarise(from, sc.build(fset, files, sc.choose(from)))
	prog.transports = prog.transports || own.Transports
	prog.own = own.bodies
	if from == thirdParty {
		prog.own = sync.OnceValue(func() *Package { return newPackage(sc.build(fset, files, sc.choose(firstParty))) })
	}
	pass.ExportPackageFact(&fact{Packages: withNeeds(own, prog.imported)})
	return prog, nil
}

func provenanceOf(pass *analysis.Pass) provenance {
	switch {
	case known.IsStandard(pass.Pkg.Path()):
		return standard
	case pass.Module != nil && pass.Module.Version != "" && pass.Module.Path != known.HelperModule:
		return thirdParty
	}
	return firstParty
}

func (sc *scanner) summarise(from provenance, funcs []*ir.Func) *summary {
	s := &summary{Path: sc.pkg.Path(), Funcs: lazyOf(funcs)}
	var entries []effectsEntry
	for _, u := range sc.units {
		for _, obj := range u.objects {
			if effects := u.exportedEffects(from); effects != 0 && obj.Exported() {
				entries = append(entries, effectsEntry{symbolOf(obj).Name, effects})
			}
			if from == firstParty && (u.effects.Has(known.Configures) || obj.Name() == "RoundTrip" && u.effects.Has(known.Repeats)) {
				s.Transports = true
			}
		}
	}
	s.Effects = lazyOf(entries)

	needs := map[string]bool{}
	for _, fn := range funcs {
		for _, d := range fn.Details {
			needs[d.Symbol.Pkg] = true
		}
		for _, c := range fn.Consts {
			needs[c.Symbol.Pkg] = true
		}
	}
	seen := map[*types.TypeName]bool{}
	for _, name := range sc.pkg.Scope().Names() {
		if obj := sc.pkg.Scope().Lookup(name); obj.Exported() {
			sc.findAPI(obj.Type(), needs, seen)
		}
	}
	s.Needs = slices.Sorted(maps.Keys(needs))
	return s
}

// exportedEffects is what an importer is told. In a dependency nearly every
// function reaches some interface method, so there an opaque call suggests a
// remote one only if the function takes a context.
func (u *unit) exportedEffects(from provenance) known.Effects {
	if from == firstParty {
		return u.effects
	}
	effects := u.effects &^ (known.Callback | known.Transacts | known.Configures)
	sig, ok := u.objects[0].Type().(*types.Signature)
	if !ok || !tupleHas(sig.Params(), ir.Context) {
		effects &^= known.Opaque
	}
	if !ok || !tupleHas(sig.Params(), ir.Signature) {
		effects &^= known.Repeats
	}
	return effects
}

// findAPI adds the packages whose methods a user of the type can call without
// importing them.
func (sc *scanner) findAPI(t types.Type, packages map[string]bool, seen map[*types.TypeName]bool) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		obj := t.Obj()
		if obj.Pkg() != sc.pkg {
			packages[symbolOf(obj).Pkg] = true
		} else if !seen[obj] {
			seen[obj] = true
			sc.findAPI(t.Underlying(), packages, seen)
			for method := range t.Methods() {
				if method.Exported() {
					sc.findAPI(method.Type(), packages, seen)
				}
			}
		}
	case *types.Signature:
		for v := range t.Results().Variables() {
			sc.findAPI(v.Type(), packages, seen)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				sc.findAPI(field.Type(), packages, seen)
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			sc.findAPI(method.Type(), packages, seen)
		}
	case interface{ Elem() types.Type }:
		sc.findAPI(t.Elem(), packages, seen)
	}
}

// withNeeds returns own and the summaries that it needs, directly or not.
func withNeeds(own *summary, available map[string]*summary) []*summary {
	list, seen := []*summary{own}, map[string]bool{own.Path: true}
	for i := 0; i < len(list); i++ {
		for _, path := range list[i].Needs {
			if s := available[path]; s != nil && !seen[path] {
				seen[path] = true
				list = append(list, s)
			}
		}
	}
	slices.SortFunc(list[1:], func(a, b *summary) int { return strings.Compare(a.Path, b.Path) })
	return list
}
