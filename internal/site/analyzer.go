package site

import (
	"cmp"
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/overlap"
	"github.com/retrylint/retrylint/internal/summary"
)

// Sites returns the sites of a package, look-alikes too, in source order. They
// are found at the first call, so a package that is not checked costs nothing.
type Sites func() []*Site

// Analyzer yields the Sites of the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:       "retrysites",
	Doc:        "find and describe retry sites, for retrylint's rules",
	Requires:   []*analysis.Analyzer{summary.Analyzer, config.Analyzer, CancelAnalyzer},
	ResultType: reflect.TypeFor[Sites](),
	Run: func(pass *analysis.Pass) (any, error) {
		prog, cfg := pass.ResultOf[summary.Analyzer].(*summary.Program), pass.ResultOf[config.Analyzer].(*config.Config)
		files, cancelled := pass.Files, pass.ResultOf[CancelAnalyzer].(Cancelled)
		return Sites(sync.OnceValue(func() []*Site {
			sites := slices.DeleteFunc(newFinder(prog, cfg, cancelled).sites(), func(s *Site) bool { return !s.locate(files) })
			slices.SortStableFunc(sites, func(a, b *Site) int { return cmp.Compare(a.Pos, b.Pos) })
			return sites
		})), nil
	},
}

// locate finds the syntax at the site's position. It reports false for a site
// that the source does not spell out.
func (s *Site) locate(files []*ast.File) bool {
	i := slices.IndexFunc(files, func(f *ast.File) bool { return f.FileStart <= s.Pos && s.Pos < f.FileEnd })
	if i < 0 {
		return false
	}
	s.File = files[i]
	for _, n := range slices.Backward(overlap.Nodes(s.File, s.Pos, s.Pos+1)) {
		if s.isSyntax(n) {
			s.Syntax = n
			if call, ok := n.(*ast.CallExpr); ok {
				s.Pos, s.End = calleeStart(call), call.Lparen
			}
			return true
		}
	}
	return false
}

func (s *Site) isSyntax(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return s.Form == Loop
	case *ast.FuncDecl, *ast.FuncLit:
		return s.Form == Goto || s.Form == Recursion
	case *ast.CallExpr:
		return s.Form >= Call && n.Lparen == s.Pos
	}
	return false
}

// calleeStart leaves out the earlier calls of a chain, which may span many lines.
func calleeStart(call *ast.CallExpr) token.Pos {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		if _, chained := method.X.(*ast.CallExpr); chained {
			return method.Sel.Pos()
		}
	}
	return call.Pos()
}
