// Package check makes an analyzer of a question that is put to each retry site.
package check

import (
	"go/parser"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/fix"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the analyzer of a rule. docFile is the text of the pass's doc.go,
// and judge returns nil for a site that it has nothing to say about.
func New(name rule.Name, docFile string, judge func(*site.Site) *Verdict) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     string(name),
		Doc:      extractDoc(name, docFile),
		Requires: []*analysis.Analyzer{site.Analyzer, fix.Analyzer, report.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			report.Run(pass, func() []report.Finding {
				plan := pass.ResultOf[fix.Analyzer].(*fix.Plan)
				var findings []report.Finding
				for _, s := range pass.ResultOf[site.Analyzer].(site.Sites)() {
					if v := judge(s); v != nil {
						findings = append(findings, finding(s, v, plan.For(s, name)))
					}
				}
				return findings
			})
			return nil, nil
		},
	}
}

func finding(s *site.Site, v *Verdict, remedy fix.Fix) report.Finding {
	defer crash.In(s.Func.Symbol.String(), s.Pos)
	f := report.Finding{
		At:      report.Span{Pos: s.Pos, End: s.End},
		Site:    report.Span{Pos: s.Syntax.Pos(), End: s.Syntax.End()},
		Message: v.Message,
		Related: v.related,
		Fix:     remedy.Suggested,
		Uses:    remedy.Uses,
	}
	if f.Fix == nil {
		f.Message += "; " + v.Advice
	}
	return f
}

// extractDoc returns the section of a package comment that describes the rule.
func extractDoc(name rule.Name, docFile string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "doc.go", docFile, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		panic(err) // the compiler has read the same file
	}
	_, doc, _ := strings.Cut(file.Doc.Text(), "# Analyzer "+string(name)+"\n\n")
	return strings.TrimSpace(doc)
}
