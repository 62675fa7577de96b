package summary

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/ir"
)

// build returns the IR of the chosen units and of the literals inside them.
func (sc *scanner) build(fset *token.FileSet, files []*ast.File, chosen map[*unit]bool) []*ir.Func {
	if len(chosen) == 0 {
		return nil
	}
	pkg := sc.buildSSA(fset, files, chosen)
	var funcs []*ir.Func
	var add func(fn *ssa.Function)
	add = func(fn *ssa.Function) {
		lowered := lower(sc, fn)
		if file := fset.File(fn.Pos()); file != nil {
			lowered.InTest = strings.HasSuffix(file.Name(), "_test.go")
		}
		funcs = append(funcs, lowered)
		for _, literal := range fn.AnonFuncs {
			add(literal)
		}
	}
	add(pkg.Func("init"))
	for _, u := range sc.units {
		if fn, ok := u.objects[0].(*types.Func); ok && chosen[u] && fn.Name() != "_" {
			add(pkg.Prog.FuncValue(fn))
		}
	}
	return funcs
}

// buildSSA builds the chosen units alone. go/ssa builds whole packages, so it
// is shown shallow copies of the files in which the other functions have no body.
func (sc *scanner) buildSSA(fset *token.FileSet, files []*ast.File, chosen map[*unit]bool) *ssa.Package {
	info := *sc.info
	info.InitOrder = nil
	info.FileVersions = map[*ast.File]string{}

	// Without the calls of other packages' initialisers, only the packages
	// that the chosen code mentions need creating.
	prog := ssa.NewProgram(fset, ssa.BareInits)
	for _, u := range sc.units {
		if !chosen[u] {
			continue
		}
		if u.init != nil {
			info.InitOrder = append(info.InitOrder, u.init)
		}
		for n := range ast.Preorder(u.syntax) {
			if id, ok := n.(*ast.Ident); ok {
				obj := sc.info.Uses[id]
				if isDeclared(obj) && obj.Pkg() != nil && obj.Pkg() != sc.pkg && obj.Parent() != nil && prog.Package(obj.Pkg()) == nil {
					prog.CreatePackage(obj.Pkg(), nil, nil, true)
				}
			}
		}
	}

	copies := make([]*ast.File, len(files))
	for i, file := range files {
		fileCopy := *file
		fileCopy.Decls = make([]ast.Decl, len(file.Decls))
		for j, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && !chosen[sc.byObject[sc.info.Defs[fn.Name]]] {
				bodiless := *fn
				bodiless.Body = nil
				decl = &bodiless
			}
			fileCopy.Decls[j] = decl
		}
		copies[i] = &fileCopy
		info.FileVersions[&fileCopy] = sc.info.FileVersions[file]
	}
	pkg := prog.CreatePackage(sc.pkg, copies, &info, false)
	pkg.Build()
	return pkg
}
