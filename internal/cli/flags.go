package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/suite"
)

func newFlagSet() *flag.FlagSet {
	set := flag.NewFlagSet("retrylint", flag.ContinueOnError)
	set.SetOutput(io.Discard) // App.exit reports the error
	return set
}

// parse returns the arguments that follow the flags.
func parse(set *flag.FlagSet, args []string) ([]string, error) {
	switch err := set.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return nil, err
	case err != nil:
		return nil, usageError{err}
	}
	for _, arg := range set.Args() {
		if strings.HasPrefix(arg, "-") {
			return nil, usagef("put %s before %s: flags come first", arg, set.Arg(0))
		}
	}
	return set.Args(), nil
}

// boolFlag defines a flag whose absence differs from its being false.
func boolFlag(set *flag.FlagSet, name, usage string, assign func(bool)) {
	set.BoolFunc(name, usage, func(text string) error {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("want true or false")
		}
		assign(on)
		return nil
	})
}

// selection holds the flags that decide what is found, in any driver.
type selection struct {
	settings   config.Settings
	named      map[rule.Name]bool
	noBaseline bool
}

func (s *selection) define(set *flag.FlagSet) {
	s.named = map[rule.Name]bool{}
	for _, name := range rule.All() {
		boolFlag(set, string(name), "run only this rule and others so named; =false leaves it out", func(on bool) { s.named[name] = on })
	}
	boolFlag(set, "strict", "add the strict rules", func(on bool) { s.settings.Strict = &on })
	boolFlag(set, "test", "check test files too", func(on bool) { s.settings.Tests = &on })
	boolFlag(set, "baseline", "with =false, show the findings that the baseline accepts", func(on bool) { s.noBaseline = !on })
	set.Var(&s.settings.Fix, "fixlevel", "offer fixes of this `level`: all or timing")
}

// options follows x/tools: once a rule is named, those not named are off.
func (s *selection) options() suite.Options {
	options := suite.Options{Settings: s.settings, NoBaseline: s.noBaseline}
	options.Settings.Rules = s.named
	if slices.ContainsFunc(rule.All(), func(name rule.Name) bool { return s.named[name] }) {
		options.Settings.Rules = map[rule.Name]bool{}
		for _, name := range rule.All() {
			options.Settings.Rules[name] = s.named[name]
		}
	}
	return options
}

// loading holds the flags of every command that loads packages itself.
type loading struct {
	selection
	tags, configFile, debug string
	profiles
}

func (l *loading) define(set *flag.FlagSet) {
	l.selection.define(set)
	l.defineInput(set)
}

// defineInput defines the flags that do not concern rules or findings.
func (l *loading) defineInput(set *flag.FlagSet) {
	l.profiles.define(set)
	set.StringVar(&l.tags, "tags", "", "comma-separated `list` of build tags")
	set.StringVar(&l.configFile, "config", "", "read this `file` instead of "+config.FileName)
	set.StringVar(&l.debug, "debug", "", "debugging `letters`: p takes one package at a time, t or v logs the time of each")
}

func (app *App) newSuite(l *loading) *suite.Suite {
	options := l.options()
	options.Rules = app.Rules
	if options.ConfigFile = l.configFile; l.configFile != "" && !filepath.IsAbs(l.configFile) {
		options.ConfigFile = filepath.Join(app.Dir, l.configFile)
	}
	return suite.New(options)
}

// A format is a value of -format.
type format string

const (
	formatText   format = "text"
	formatJSON   format = "json"
	formatSARIF  format = "sarif"
	formatGitHub format = "github"
)

func (f *format) String() string { return string(*f) }

func (f *format) Set(name string) error {
	if !slices.Contains([]format{formatText, formatJSON, formatSARIF, formatGitHub}, format(name)) {
		return fmt.Errorf("want %s, %s, %s or %s", formatText, formatJSON, formatSARIF, formatGitHub)
	}
	*f = format(name)
	return nil
}

// checkFlags holds the flags of a check, standalone or under go vet.
type checkFlags struct {
	loading
	format    format
	fix, diff bool
	context   int

	// The go command's questions to a vet tool.
	describeFlags, describeVersion bool
}

func (f *checkFlags) define(set *flag.FlagSet) {
	f.loading.define(set)
	f.format = formatText
	set.Var(&f.format, "format", "output `format`: text, json, sarif or github")
	boolFlag(set, "json", "the same as -format=json", func(on bool) {
		if on {
			f.format = formatJSON
		}
	})
	set.BoolVar(&f.fix, "fix", false, "apply the fixes")
	set.BoolVar(&f.diff, "diff", false, "with -fix, print a unified diff and change nothing")
	set.IntVar(&f.context, "c", -1, "show the source with this many `lines` around it")
	set.BoolVar(&f.describeFlags, "flags", false, "describe the flags, for go vet")
	set.BoolFunc("V", "describe the binary and the settings, for go vet", func(string) error {
		f.describeVersion = true
		return nil
	})
	for _, name := range []string{"all", "source", "v"} {
		set.Bool(name, false, "no effect, as in go vet")
	}
}
