package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/driver"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/helper"
	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/suite"
)

// A session loads and analyses one set of packages, as often as is needed.
type session struct {
	*App
	flags   *loading
	suite   *suite.Suite
	request driver.Request
}

func (app *App) newSession(flags *loading, patterns []string) (*session, error) {
	s := &session{App: app, flags: flags, suite: app.newSuite(flags)}
	survey, err := s.suite.Survey(app.Dir)
	if err != nil {
		return nil, err
	}
	if root := project.ModuleRoot(app.Dir); root != "" && flags.configFile == "" {
		if nearest := project.Find(app.Dir, config.FileName); nearest != "" && nearest != project.Find(root, config.FileName) {
			app.notef("retrylint: %s is not read; move it to the module's root, %s", app.shorten(nearest), root)
		}
	}
	s.request = driver.Request{Dir: app.Dir, Patterns: patterns, Tags: flags.tags, Tests: survey.Tests}
	// The live heap is small, since finished packages keep no syntax.
	collectLess(200)
	return s, nil
}

// analyze runs an analyzer on the session's packages, showing its progress.
func (s *session) analyze(ctx context.Context, a *analysis.Analyzer, visit func(*driver.Program, *driver.Package)) ([]driver.Fault, error) {
	bar := s.startProgress()
	defer bar.stop()
	program, err := driver.Load(ctx, s.request)
	if err != nil {
		return nil, err
	}
	return program.Analyze(ctx, driver.Job{
		Analyzer:   a,
		Opaque:     suite.Opaque,
		Visit:      func(pkg *driver.Package) { visit(program, pkg) },
		Sequential: strings.Contains(s.flags.debug, "p"),
		Progress: func(step driver.Step) {
			bar.step.Store(&step)
			if strings.ContainsAny(s.flags.debug, "tv") {
				s.notef("%10s %s", step.Took.Round(10*time.Microsecond), step.ID)
			}
		},
	})
}

// An outcome is what one run of the rules found.
type outcome struct {
	findings []output.Finding // sorted
	problems []output.Problem
	results  []*report.Result
	// fixable holds the files that have a fix, by name.
	fixable map[string]*fixableFile
}

type fixableFile struct {
	text    []byte
	imports edit.Names
	helper  *helper.Helper
}

// lint runs the rules.
func (s *session) lint(ctx context.Context) (*outcome, error) {
	o := &outcome{fixable: map[string]*fixableFile{}}
	faults, err := s.analyze(ctx, s.suite.Check, func(program *driver.Program, pkg *driver.Package) {
		result := pkg.Result.(*report.Result)
		o.results = append(o.results, result)
		for _, shown := range result.Findings {
			if !pkg.Editable {
				shown.Fix, shown.NeedsInit = nil, false
			}
			f := output.NewFinding(program.Fset, pkg.ID, shown)
			o.findings = append(o.findings, f)
			if f.Fix != nil {
				o.fixable[f.Fix.File] = &fixableFile{pkg.Sources[f.Fix.File], edit.ImportNames(pkg.Types), result.Helper}
			}
		}
		for _, failure := range result.Failures {
			message := s.shorten(fmt.Sprintf("%s: %v", program.Fset.Position(failure.Pos), failure.Err))
			o.problems = append(o.problems, output.Problem{Package: pkg.ID, Message: message})
		}
	})
	if err != nil {
		return nil, err
	}
	output.Sort(o.findings)
	o.problems = append(o.problems, s.describe(faults)...)
	slices.SortStableFunc(o.problems, func(a, b output.Problem) int { return cmp.Compare(a.Package, b.Package) })
	return o, nil
}

// describe words the faults of packages that could not be analysed.
func (app *App) describe(faults []driver.Fault) []output.Problem {
	const mostErrors, mostNames = 10, 3
	var problems []output.Problem
	for _, fault := range faults {
		var lines []string
		for _, err := range fault.Errors[:min(len(fault.Errors), mostErrors)] {
			lines = append(lines, app.shorten(err.Error()))
		}
		if more := len(fault.Errors) - mostErrors; more > 0 {
			lines = append(lines, "and "+output.Count(more, "more error"))
		}
		verdict := "retrylint: " + fault.ID + " has errors and was not checked"
		if n := len(fault.Blocked); n > 0 {
			verdict += ", nor its importers: " + strings.Join(fault.Blocked[:min(n, mostNames)], ", ")
			if n > mostNames {
				verdict += fmt.Sprintf(" and %d more", n-mostNames)
			}
		}
		problems = append(problems, output.Problem{Package: fault.ID, Message: strings.Join(append(lines, verdict), "\n")})
	}
	return problems
}

func (app *App) noteProblems(problems []output.Problem) {
	for _, p := range problems {
		for line := range strings.SplitSeq(p.Message, "\n") {
			app.notef("%s", output.Printable(line))
		}
	}
}

// status returns the exit status of a run that found this.
func (o *outcome) status() int {
	switch {
	case len(o.problems) > 0:
		return exitFailure
	case len(o.findings) > 0:
		return exitFindings
	}
	return exitClean
}

func (app *App) terminal(context int) output.Terminal {
	colour := os.Getenv("NO_COLOR") == "" && understandsEscapes()
	return output.Terminal{Dir: app.Dir, Colour: colour, Context: context}
}
