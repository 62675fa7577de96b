// Package cli is the retrylint command.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/term"
	"golang.org/x/tools/go/analysis"
)

// The exit statuses, which are those of x/tools' multichecker.
const (
	exitClean    = 0
	exitFailure  = 1
	exitUsage    = 2
	exitFindings = 3
)

const usage = `retrylint finds the retry code that causes outages, and fixes it.

Usage:
  retrylint [flags] PACKAGES      check packages, such as ./...
  retrylint sites [-all] [-json]  list every retry with its policy; -all adds look-alikes
  retrylint explain [RULE]        list the rules, or explain one
  retrylint baseline [-prune]     accept today's findings; only new ones fail
  retrylint init                  copy the backoff helper into this module
  retrylint lsp                   run the language server, for an editor
  retrylint version
  go vet -vettool=$(which retrylint) [flags] PACKAGES

Flags:
  -fix             apply the fixes; with -diff, print them instead
  -strict          add the strict rules
  -RULE            run only the rules so named; -RULE=false leaves one out
  -test            check test files too
  -tags LIST       build tags, as for go build
  -format NAME     text, json, sarif or github; -json is -format=json

Exit status: 0 clean, 3 findings, 1 failure.
Settings are read from .retrylint.yaml. "retrylint help flags" lists every flag.
`

// An App is the command and its surroundings.
type App struct {
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Rules, if set, replaces the analyzers of package passes.
	Rules []*analysis.Analyzer
}

// Main runs the command in this process's surroundings, and returns its status.
func Main(args []string) int {
	app := &App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	var err error
	if app.Dir, err = os.Getwd(); err != nil {
		return app.exit(exitFailure, err)
	}
	return app.Run(context.Background(), args)
}

// A command returns an exit status, which counts only if there is no error.
type command func(app *App, ctx context.Context, args []string) (int, error)

// commandNamed returns nil if the word is no command, and so a flag or a package.
func commandNamed(word string) command {
	return map[string]command{
		"baseline": (*App).baseline,
		"explain":  (*App).explain,
		"help":     (*App).help,
		"init":     (*App).initHelper,
		"lsp":      (*App).serveEditor,
		"sites":    (*App).sites,
		"version":  (*App).version,
	}[word]
}

// Run runs the command with these arguments, and returns its exit status.
func (app *App) Run(ctx context.Context, args []string) int {
	if len(args) > 0 && commandNamed(args[0]) != nil {
		return app.exit(commandNamed(args[0])(app, ctx, args[1:]))
	}
	return app.exit(app.check(ctx, args))
}

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func (app *App) exit(status int, err error) int {
	if err == nil {
		return status
	}
	if errors.Is(err, flag.ErrHelp) {
		return app.exit(exitClean, app.print(usage))
	}
	if _, ok := errors.AsType[usageError](err); ok {
		app.notef("retrylint: %v\nRun `retrylint -h` for usage.", err)
		return exitUsage
	}
	app.notef("retrylint: %s", app.shorten(err.Error()))
	return exitFailure
}

// print writes the command's product to standard output.
func (app *App) print(text string) error {
	_, err := io.WriteString(app.Stdout, text)
	return err
}

// notef writes a line to standard error, where a failure has no remedy.
func (app *App) notef(format string, args ...any) { fmt.Fprintf(app.Stderr, format+"\n", args...) }

// shorten makes the file name that begins a message relative.
func (app *App) shorten(message string) string {
	return strings.TrimPrefix(message, app.Dir+string(os.PathSeparator))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// collectLess trades memory for CPU time, unless the user has made that choice.
func collectLess(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
