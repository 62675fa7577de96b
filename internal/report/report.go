// Package report is the one gate that every finding passes.
package report

import (
	"go/ast"
	"go/token"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A Span is a range of source text.
type Span struct{ Pos, End token.Pos }

// A Finding is one fault of one retry site.
type Finding struct {
	// At is the short range to underline, within Site.
	At Span
	// Site is the whole loop, function or call that the finding is about.
	Site Span
	// Message gives the evidence and the consequence, without the rule's name.
	Message string
	Related []analysis.RelatedInformation
	// Fix is nil when no sound fix is known.
	Fix *analysis.SuggestedFix
}

// A Gate decides which of a package's findings are shown.
type Gate struct {
	skipped map[*token.File]bool
}

// Analyzer yields the *Gate of the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:       "retryreport",
	Doc:        "decide which of retrylint's findings are shown",
	Run:        run,
	ResultType: reflect.TypeFor[*Gate](),
}

func run(pass *analysis.Pass) (any, error) {
	gate := &Gate{skipped: map[*token.File]bool{}}
	for _, file := range pass.Files {
		tf := pass.Fset.File(file.FileStart)
		gate.skipped[tf] = ast.IsGenerated(file) || strings.HasSuffix(tf.Name(), "_test.go")
	}
	return gate, nil
}

// Run reports what find returns as the findings of the pass's rule. The pass
// must require Analyzer.
func Run(pass *analysis.Pass, find func() []Finding) {
	gate := pass.ResultOf[Analyzer].(*Gate)
	for _, f := range find() {
		if gate.skipped[pass.Fset.File(f.At.Pos)] {
			continue
		}
		d := analysis.Diagnostic{
			Pos:     f.At.Pos,
			End:     f.At.End,
			Message: pass.Analyzer.Name + ": " + f.Message,
			Related: f.Related,
		}
		if f.Fix != nil {
			d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
		}
		pass.Report(d)
	}
}
