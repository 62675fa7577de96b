// Package inventory lists a program's retry sites, for `retrylint sites`.
package inventory

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/site"
)

// An Entry is a site that no longer needs its package's syntax.
type Entry struct {
	Package  string
	Position token.Position
	// Func is the declaration that holds the site, and Callee what the site calls.
	Func, Callee string
	Form         site.Form
	Kind         site.Kind
	Reason       string

	// The remaining fields mean nothing for a look-alike.
	Attempts, Total   int // 0 if unknown
	Limit             site.Limit
	Pace              site.Pace
	Shortest, Longest time.Duration
	Jitter            site.Jitter
	Layers            []Layer
}

// A Layer is a retry beneath an entry's.
type Layer struct {
	Name     string
	Attempts int // 0 if unknown
}

// IsLookAlike reports whether the site goes round for another reason than failure.
func (e Entry) IsLookAlike() bool { return e.Kind != site.Retry && e.Kind != site.Supervise }

// Analyzer yields the []Entry of the files that the configuration checks.
var Analyzer = &analysis.Analyzer{
	Name:       "retryinventory",
	Doc:        "list retry sites and their look-alikes",
	Requires:   []*analysis.Analyzer{site.Analyzer, config.Analyzer},
	ResultType: reflect.TypeFor[[]Entry](),
	Run: func(pass *analysis.Pass) (any, error) {
		cfg := pass.ResultOf[config.Analyzer].(*config.Config)
		var entries []Entry
		for _, s := range pass.ResultOf[site.Analyzer].(site.Sites)() {
			if cfg.Checks(project.SourceOf(pass.Fset, s.File)) {
				entries = append(entries, newEntry(pass, s))
			}
		}
		return entries, nil
	},
}

func newEntry(pass *analysis.Pass, s *site.Site) Entry {
	p := s.Policy
	e := Entry{
		Package: pass.Pkg.Path(), Position: pass.Fset.Position(s.Pos), Callee: s.Callee, Form: s.Form, Kind: s.Kind, Reason: s.Reason,
		Total: p.Total, Limit: p.Limit, Pace: p.Pace, Shortest: p.Shortest, Longest: p.Longest, Jitter: p.Jitter,
	}
	e.Func, _ = baseline.Identify(s.File, s.Syntax.Pos(), s.Syntax.End())
	if p.Limit == site.ByCount {
		e.Attempts = s.Attempts
	}
	for _, layer := range p.Layers {
		e.Layers = append(e.Layers, Layer{layer.Name, layer.Attempts})
	}
	return e
}

// Sort orders entries by place.
func Sort(entries []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(
			cmp.Compare(a.Position.Filename, b.Position.Filename),
			cmp.Compare(a.Position.Line, b.Position.Line),
			cmp.Compare(a.Position.Column, b.Position.Column),
		)
	})
}
