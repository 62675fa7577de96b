package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/crash"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// A unit is the analysis of one package.
type unit struct {
	home     *home
	outcomes map[*analysis.Analyzer]outcome
	// upstream is the failure of a dependency's analysis, if there was one.
	upstream error
}

type outcome struct {
	result any
	err    error
}

// A failedFact marks a package whose facts are incomplete. Hosts show nothing
// of a dependency's analysis, so its failure has to reach an importer.
type failedFact struct{ Message string }

func (*failedFact) AFact() {}

func (f *failedFact) String() string { return f.Message }

func (s *Suite) unitOf(pass *analysis.Pass) *unit { return pass.ResultOf[s.Facts].(*unit) }

// summarise runs the analyzers that export facts.
func (s *Suite) summarise(pass *analysis.Pass) *unit {
	u := &unit{home: s.home(project.HomeOf(pass)), outcomes: map[*analysis.Analyzer]outcome{}}
	if s.options.Cancelled != nil {
		u.outcomes[site.CancelAnalyzer] = outcome{result: s.options.Cancelled}
	}
	cfg, err := u.home.config()
	if err != nil || !cfg.Tests && isExternalTest(pass) {
		return u
	}
	for _, imported := range pass.Pkg.Imports() {
		if failed := new(failedFact); pass.ImportPackageFact(imported, failed) {
			u.upstream = errors.New(failed.Message)
		}
	}
	failure := u.upstream
	for _, a := range s.withFacts {
		if _, err := u.run(a, pass); err != nil {
			failure = inPackage(pass, err)
		}
	}
	if failure != nil {
		pass.ExportPackageFact(&failedFact{failure.Error()})
	}
	return u
}

// isExternalTest reports whether the package is one that nothing can import.
func isExternalTest(pass *analysis.Pass) bool {
	return strings.HasSuffix(pass.Pkg.Name(), "_test") && len(pass.Files) > 0 && project.SourceOf(pass.Fset, pass.Files[0]).IsTest()
}

func inPackage(pass *analysis.Pass, err error) error {
	return fmt.Errorf("package %s: %w", pass.Pkg.Path(), err)
}

// check runs the rules that are on.
func (s *Suite) check(pass *analysis.Pass) *report.Result {
	if len(pass.Files) == 0 {
		return &report.Result{}
	}
	u := s.unitOf(pass)
	value, err := u.run(report.Analyzer, pass)
	if err != nil {
		return &report.Result{Failures: []report.Failure{report.NewFailure(pass, err)}}
	}
	gate := value.(*report.Gate)
	var errs []error
	for _, a := range s.options.Rules {
		if !gate.Wants(rule.Name(a.Name)) {
			continue
		}
		// The rules share prerequisites, and so their errors.
		if _, err := u.run(a, pass); err != nil && !slices.Contains(errs, err) {
			errs = append(errs, err)
		}
	}
	result := gate.Result()
	for _, err := range errs {
		result.Failures = append(result.Failures, report.NewFailure(pass, inPackage(pass, err)))
	}
	if u.upstream != nil {
		result.Failures = append(result.Failures, report.NewFailure(pass, u.upstream))
	}
	return result
}

// run returns the outcome of an analyzer, running it if it has not yet run.
func (u *unit) run(a *analysis.Analyzer, host *analysis.Pass) (any, error) {
	o, done := u.outcomes[a]
	if !done {
		o.err = crash.Catch(func() (err error) {
			o.result, err = u.compute(a, host)
			return err
		})
		u.outcomes[a] = o
	}
	return o.result, o.err
}

func (u *unit) compute(a *analysis.Analyzer, host *analysis.Pass) (any, error) {
	pass := *host
	pass.Analyzer = a
	pass.Report = func(analysis.Diagnostic) {} // the gate keeps the findings
	pass.AllPackageFacts = func() []analysis.PackageFact {
		return slices.DeleteFunc(host.AllPackageFacts(), func(f analysis.PackageFact) bool {
			_, ours := f.Fact.(*failedFact)
			return ours
		})
	}
	pass.ResultOf = make(map[*analysis.Analyzer]any, len(a.Requires))
	for _, required := range a.Requires {
		result, err := u.run(required, host)
		if err != nil {
			return nil, err
		}
		pass.ResultOf[required] = result
	}

	switch a {
	case config.Analyzer:
		return u.home.config()
	case helper.Analyzer:
		h, err := u.home.helper()
		if err != nil {
			return nil, err
		}
		return h.For(pass.Pkg), nil
	case report.Analyzer:
		base, err := u.home.baseline()
		if err != nil {
			return nil, err
		}
		cfg, h := pass.ResultOf[config.Analyzer].(*config.Config), pass.ResultOf[helper.Analyzer].(*helper.Helper)
		return report.NewGate(&pass, cfg, h, base), nil
	}
	return a.Run(&pass)
}
