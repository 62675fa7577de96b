package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/project"
)

// check is the command with no name: a check or a fix, standalone or for go vet.
func (app *App) check(ctx context.Context, args []string) (status int, err error) {
	var flags checkFlags
	set := newFlagSet()
	flags.define(set)
	patterns, err := parse(set, args)
	switch {
	case err != nil:
		return 0, err
	case flags.describeFlags:
		return exitClean, app.describeFlags()
	case flags.describeVersion:
		return exitClean, app.describeVersion(&flags.loading)
	case len(patterns) == 0:
		app.notef("%s", strings.TrimSpace(usage))
		return exitFailure, nil
	case len(patterns) == 1 && strings.HasSuffix(patterns[0], ".cfg"):
		return exitFailure, app.vet(&flags, patterns[0])
	case flags.diff && !flags.fix:
		return 0, usagef("-diff needs -fix")
	case flags.diff && flags.format != formatText:
		return 0, usagef("-diff prints a diff, not %s", flags.format)
	}

	s, err := app.newSession(&flags.loading, patterns)
	if err != nil {
		return 0, err
	}
	err = flags.record(func() error {
		found, err := s.lint(ctx)
		if err != nil {
			return err
		}
		if flags.fix {
			status, err = s.fix(ctx, found, &flags)
			return err
		}
		if status, err = app.show(found, &flags); err == nil && flags.format == formatText && isTerminal(app.Stdout) {
			err = app.print(app.terminal(0).Summary(found.findings, len(found.results)) + baselineNote(found))
		}
		return err
	})
	return status, err
}

// show prints an outcome in the chosen format, and returns the exit status.
func (app *App) show(o *outcome, flags *checkFlags) (int, error) {
	status := o.status()
	var text []byte
	switch {
	case flags.format == formatJSON:
		text = output.JSON(o.findings, o.problems)
	case flags.format == formatSARIF:
		text = output.SARIF{Root: app.repository(), Version: release(), Rules: ruleDocs()}.Log(o.findings, o.problems)
	case flags.format == formatGitHub:
		text = output.GitHub(o.findings, o.problems, app.repository())
	case isTerminal(app.Stdout):
		text = app.terminal(flags.context).Findings(o.findings)
	default:
		text = output.Plain(o.findings, app.Dir, flags.context)
	}
	if status == exitFindings && (flags.format == formatJSON || flags.format == formatSARIF) {
		status = exitClean // the findings are for another program to judge
	}
	err := app.print(string(text))
	app.noteProblems(o.problems)
	return status, err
}

// repository returns the directory that code hosts take file names to start from.
func (app *App) repository() string {
	if git := project.Find(app.Dir, ".git"); git != "" {
		return filepath.Dir(git)
	}
	return app.Dir
}
