package report

import (
	"cmp"
	"errors"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Result is all that the rules have to say about one package.
type Result struct {
	// Findings is sorted by file, position and rule.
	Findings []Shown
	Failures []Failure
	// Accepted holds the findings that the baseline hides.
	Accepted []baseline.Entry
	// Files names the files that were checked.
	Files []string

	// These are nil if the settings could not be loaded.
	Config   *config.Config
	Helper   *helper.Helper
	Baseline *baseline.Baseline
}

// Result returns the outcome of the rules that have run.
func (g *Gate) Result() *Result {
	g.mu.Lock()
	defer g.mu.Unlock()
	result := g.result
	result.Findings = slices.SortedStableFunc(slices.Values(result.Findings), func(a, b Shown) int {
		return cmp.Or(
			cmp.Compare(g.files[g.fset.File(a.At.Pos)].Name, g.files[g.fset.File(b.At.Pos)].Name),
			cmp.Compare(a.At.Pos, b.At.Pos),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return &result
}

// A Shown is a finding that has passed the gate.
type Shown struct {
	Rule     rule.Name
	At, Site Span
	// Message begins with the rule's name.
	Message string
	Related []analysis.RelatedInformation
	Fix     *analysis.SuggestedFix
	// NeedsInit says that Fix compiles only once the helper's files are written.
	NeedsInit bool
	// Entry is zero for rule.BadIgnore, which no baseline accepts.
	Entry baseline.Entry
}

// InitHint ends the message of a finding whose fix awaits the helper's copy.
const InitHint = " (run `retrylint init` to enable the fix)"

// Diagnostic returns the finding as a host that cannot create files needs it.
func (s Shown) Diagnostic() analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: s.At.Pos, End: s.At.End, Message: s.Message, Related: s.Related}
	if s.NeedsInit {
		d.Message += InitHint
	} else if s.Fix != nil {
		d.SuggestedFixes = []analysis.SuggestedFix{*s.Fix}
	}
	return d
}

// A Failure is a reason why a package's findings may be incomplete.
type Failure struct {
	// Pos is the function whose analysis failed, or else the package clause.
	Pos token.Pos
	Err error
}

// NewFailure places an error in the package under analysis.
func NewFailure(pass *analysis.Pass, err error) Failure {
	if panicked, ok := errors.AsType[*crash.Error](err); ok {
		for _, file := range pass.Files {
			if file.FileStart <= panicked.Pos && panicked.Pos <= file.FileEnd {
				return Failure{panicked.Pos, err}
			}
		}
	}
	return Failure{pass.Files[0].Package, err}
}

// Diagnostic returns the failure in the form that every host shows.
func (f Failure) Diagnostic() analysis.Diagnostic {
	return analysis.Diagnostic{Pos: f.Pos, Message: "retrylint: " + f.Err.Error()}
}
