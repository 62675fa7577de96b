// Package drivertest supports the tests of the drivers, with rules so simple
// that those tests do not depend on the analysis.
package drivertest

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/rule"
)

// Rules returns stand-ins for three rules.
//
//   - nojitter reports a loop that calls a wait: a function that is named Wait,
//     is among the configured waits, or calls a wait. Its fix uses the helper.
//   - unbounded reports a "for {}". Its fix caps the loop; in a function named
//     spoil it also breaks the build, and in one named overlap it replaces the
//     whole loop.
//   - ctxsleep, a strict rule, reports every range loop.
//
// A function named panicInFacts or panicInRule sets off a panic there.
func Rules() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		newRule(rule.NoJitter, noJitter),
		newRule(rule.Unbounded, unbounded),
		newRule(rule.CtxSleep, func(_ *analysis.Pass, l loop) *report.Finding {
			if _, ok := l.Stmt.(*ast.RangeStmt); ok {
				return l.finding("a range loop")
			}
			return nil
		}),
	}
}

type waitsFact struct{}

func (*waitsFact) AFact() {}

// A waitTest reports whether a call is of a wait.
type waitTest func(*ast.CallExpr) bool

var waits = &analysis.Analyzer{
	Name:       "waits",
	Doc:        "find the functions that wait",
	Requires:   []*analysis.Analyzer{config.Analyzer},
	FactTypes:  []analysis.Fact{new(waitsFact)},
	ResultType: reflect.TypeFor[waitTest](),
	Run: func(pass *analysis.Pass) (any, error) {
		cfg := pass.ResultOf[config.Analyzer].(*config.Config)
		isWait := waitTest(func(call *ast.CallExpr) bool {
			fn := typeutil.StaticCallee(pass.TypesInfo, call)
			return fn != nil && (fn.Name() == "Wait" || slices.Contains(cfg.Waits, fn.FullName()) || pass.ImportObjectFact(fn, new(waitsFact)))
		})
		for _, decl := range functions(pass) {
			panicIn(pass, decl, "panicInFacts")
			if firstCall(decl, isWait) != nil && decl.Name.IsExported() {
				pass.ExportObjectFact(pass.TypesInfo.Defs[decl.Name], new(waitsFact))
			}
		}
		return isWait, nil
	},
}

func panicIn(pass *analysis.Pass, decl *ast.FuncDecl, name string) {
	if decl.Name.Name == name {
		defer crash.In(pass.TypesInfo.Defs[decl.Name].(*types.Func).FullName(), decl.Pos())
		panic("as arranged")
	}
}

func functions(pass *analysis.Pass) iter.Seq2[*ast.File, *ast.FuncDecl] {
	return func(yield func(*ast.File, *ast.FuncDecl) bool) {
		for _, file := range pass.Files {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && !yield(file, decl) {
					return
				}
			}
		}
	}
}

func firstCall(within ast.Node, test waitTest) *ast.CallExpr {
	for n := range ast.Preorder(within) {
		if call, ok := n.(*ast.CallExpr); ok && test(call) {
			return call
		}
	}
	return nil
}

type loop struct {
	ast.Stmt
	file *ast.File
	decl *ast.FuncDecl
}

func (l loop) finding(message string) *report.Finding {
	return &report.Finding{
		At:      report.Span{Pos: l.Pos(), End: l.Pos() + 3},
		Site:    report.Span{Pos: l.Pos(), End: l.End()},
		Message: message,
	}
}

func newRule(name rule.Name, judge func(*analysis.Pass, loop) *report.Finding) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     string(name),
		Doc:      string(name) + ": a stand-in",
		Requires: []*analysis.Analyzer{waits, helper.Analyzer, report.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			report.Run(pass, func() (found []report.Finding) {
				for file, decl := range functions(pass) {
					if name == rule.NoJitter {
						panicIn(pass, decl, "panicInRule")
					}
					for n := range ast.Preorder(decl) {
						switch n.(type) {
						case *ast.ForStmt, *ast.RangeStmt:
							if f := judge(pass, loop{n.(ast.Stmt), file, decl}); f != nil {
								found = append(found, *f)
							}
						}
					}
				}
				return found
			})
			return nil, nil
		},
	}
}

func noJitter(pass *analysis.Pass, l loop) *report.Finding {
	call := firstCall(l.Stmt, pass.ResultOf[waits].(waitTest))
	if call == nil || len(call.Args) != 1 || strings.Contains(types.ExprString(call.Args[0]), "Jitter") {
		return nil
	}
	f := l.finding("the wait is constant")
	f.Related = []analysis.RelatedInformation{{Pos: call.Pos(), End: call.End(), Message: "the wait"}}
	if h := pass.ResultOf[helper.Analyzer].(*helper.Helper); h.Path != "" {
		delay, afterName := call.Args[0], l.file.Name.End()
		f.Uses = []string{"Jitter"}
		f.Fix = &analysis.SuggestedFix{Message: "Add jitter", TextEdits: []analysis.TextEdit{
			{Pos: afterName, End: afterName, NewText: fmt.Appendf(nil, "\n\nimport %q", h.Path)},
			{Pos: delay.Pos(), End: delay.End(), NewText: fmt.Appendf(nil, "int(%s.Jitter(%s))", h.Name, types.ExprString(delay))},
		}}
	}
	return f
}

func unbounded(_ *analysis.Pass, l loop) *report.Finding {
	stmt, ok := l.Stmt.(*ast.ForStmt)
	if !ok || stmt.Cond != nil {
		return nil
	}
	change := analysis.TextEdit{Pos: stmt.Pos(), End: stmt.Body.Lbrace, NewText: []byte("for i := 0; i < 3; i++ ")}
	switch l.decl.Name.Name {
	case "spoil":
		change.NewText = []byte("for undeclared ")
	case "overlap":
		change.End, change.NewText = stmt.End(), []byte("for i := 0; i < 3; i++ {\nWait(2)\n}")
	}
	f := l.finding("the loop has no cap")
	f.Fix = &analysis.SuggestedFix{Message: "Cap the attempts", TextEdits: []analysis.TextEdit{change}}
	return f
}
