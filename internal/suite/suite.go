// Package suite presents the rules to a driver as two analyzers, bound to that
// driver's options.
//
// The rules and their prerequisites are plain analyzers with no state, so the
// options cannot be set on them. Instead the suite runs them itself, supplying
// the results of those that hold settings. That also lets it skip what no
// enabled rule needs, and contain a panic in any of them.
package suite

import (
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/passes"
)

// Options are a driver's choices. The zero value follows the user's files.
type Options struct {
	// Settings override the configuration file.
	Settings config.Settings
	// ConfigFile, if set, is used instead of each module's own.
	ConfigFile string
	// NoBaseline shows the findings that the baseline accepts.
	NoBaseline bool
	// Rules, if set, replaces the analyzers of package passes.
	Rules []*analysis.Analyzer
	// Cancelled, if set, cuts short the rules' work on a package.
	Cancelled site.Cancelled
}

// A Suite is the rules under one set of options. It reads each configuration,
// baseline and copy of the helper once.
type Suite struct {
	// Facts must run on every package, dependencies first.
	Facts *analysis.Analyzer
	// Check yields a package's *report.Result, and reports nothing itself.
	Check *analysis.Analyzer

	options   Options
	withFacts []*analysis.Analyzer

	mu    sync.Mutex
	homes map[project.Home]*home
}

// New returns a suite. Its analyzers neither fail nor panic: what goes wrong
// is among the result's failures.
func New(options Options) *Suite {
	if options.Rules == nil {
		options.Rules = Rules()
	}
	s := &Suite{options: options, homes: map[project.Home]*home{}}
	s.Facts = &analysis.Analyzer{
		Name:       "retryfacts",
		Doc:        "summarise functions for retrylint's rules",
		Run:        func(pass *analysis.Pass) (any, error) { return s.summarise(pass), nil },
		ResultType: reflect.TypeFor[*unit](),
		FactTypes:  []analysis.Fact{new(failedFact)},
	}
	s.collectFacts(options.Rules)
	s.Check = &analysis.Analyzer{
		Name:       "retrycheck",
		Doc:        "run retrylint's rules",
		Requires:   []*analysis.Analyzer{s.Facts},
		Run:        func(pass *analysis.Pass) (any, error) { return s.check(pass), nil },
		ResultType: reflect.TypeFor[*report.Result](),
	}
	return s
}

func (s *Suite) collectFacts(analyzers []*analysis.Analyzer) {
	for _, a := range analyzers {
		s.collectFacts(a.Requires)
		if len(a.FactTypes) > 0 && !slices.Contains(s.withFacts, a) {
			s.withFacts = append(s.withFacts, a)
			s.Facts.FactTypes = append(s.Facts.FactTypes, a.FactTypes...)
		}
	}
}

// Host returns an analyzer that yields the result of a, one of the rules'
// prerequisites, under the suite's options. Unlike Check, it can fail.
func (s *Suite) Host(a *analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       a.Name,
		Doc:        a.Doc,
		Requires:   []*analysis.Analyzer{s.Facts},
		Run:        func(pass *analysis.Pass) (any, error) { return s.unitOf(pass).run(a, pass) },
		ResultType: a.ResultType,
	}
}

// Reporter returns an analyzer that runs after Check, to pass on its result.
func (s *Suite) Reporter(name string, run func(*analysis.Pass) error) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     name,
		Doc:      "report retrylint's findings",
		Requires: []*analysis.Analyzer{s.Check},
		Run:      func(pass *analysis.Pass) (any, error) { return nil, run(pass) },
	}
}

// Result returns the result of Check to an analyzer that requires it.
func (s *Suite) Result(pass *analysis.Pass) *report.Result {
	return pass.ResultOf[s.Check].(*report.Result)
}

// Opaque reports whether Facts has nothing to say of a package, because
// importers know it from tables. A driver can skip such a dependency's bodies.
func Opaque(path string) bool {
	_, described := known.EffectsOf(known.Symbol{Pkg: path})
	return described
}

// Rules returns the analyzer of every rule, the default ones first.
func Rules() []*analysis.Analyzer { return slices.Concat(passes.Default(), passes.Strict()) }

// Explain returns a rule's documentation: a line "name: summary", then
// paragraphs in the syntax of a doc comment. It is empty for an unknown name.
func Explain(name rule.Name) string {
	if name == rule.BadIgnore {
		return badIgnoreDoc
	}
	for _, a := range Rules() {
		if a.Name == string(name) {
			return a.Doc
		}
	}
	return ""
}

const badIgnoreDoc = `badignore: report ignore comments that are faulty or no longer needed

An ignore comment with no reason or an unknown rule silences nothing. One
that has outlived its finding would hide the next mistake made in that place.

Bad:

	//retrylint:ignore nojitter
	for range 3 {

Good:

	//retrylint:ignore nojitter only one replica ever runs this job
	for range 3 {
`
