package plugin

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/report"
)

// diagnostics shapes a package's result for golangci-lint.
func diagnostics(fset *token.FileSet, result *report.Result, joinLines bool) []analysis.Diagnostic {
	var all []analysis.Diagnostic
	sets := map[*token.File]*edit.Set{}
	for _, shown := range result.Findings {
		d := shown.Diagnostic()
		// Each would become an issue of its own, which can hide a real one.
		d.Related = nil

		// One overlap would make --fix drop all of a file's fixes and findings.
		file := fset.File(d.Pos)
		if sets[file] == nil {
			sets[file] = &edit.Set{}
		}
		if d.SuggestedFixes != nil && !sets[file].Add(edit.FromFix(fset, shown.Fix)) {
			d.SuggestedFixes = nil
		}

		if last := len(all) - 1; joinLines && last >= 0 && sameLine(fset, all[last].Pos, d.Pos) {
			all[last].Message += "; " + d.Message
			// golangci-lint applies every fix of an issue, not just the first.
			all[last].SuggestedFixes = slices.Concat(all[last].SuggestedFixes, d.SuggestedFixes)
		} else {
			all = append(all, d)
		}
	}
	for _, failure := range result.Failures {
		all = append(all, failure.Diagnostic())
	}
	return all
}

func sameLine(fset *token.FileSet, a, b token.Pos) bool {
	p, q := fset.Position(a), fset.Position(b)
	return p.Filename == q.Filename && p.Line == q.Line
}
