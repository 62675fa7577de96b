// Package plugin registers retrylint as a golangci-lint module plugin.
//
// Import it for its effect; docs/golangci-lint.md has the configuration.
package plugin

import (
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/golangci/plugin-module-register/register"
	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/suite"
)

const linterName = "retrylint"

func init() { register.Plugin(linterName, newLinter) }

type linter struct {
	options suite.Options
	// joinLines makes one issue of the findings on a line. By default
	// golangci-lint shows the first issue of a line, and drops the others.
	joinLines bool
}

// newLinter reads the plugin's settings: those of .retrylint.yaml, which they
// override, and join-lines.
func newLinter(raw any) (register.LinterPlugin, error) {
	l := &linter{joinLines: true}
	if raw == nil {
		return l, nil
	}
	settings, ok := raw.(map[string]any)
	if !ok {
		return nil, errors.New(`settings: want lines of the form "key: value"`)
	}
	if value, set := settings["join-lines"]; set {
		if l.joinLines, ok = value.(bool); !ok {
			return nil, fmt.Errorf("settings: join-lines: want true or false, not %q", fmt.Sprint(value))
		}
		settings = maps.Clone(settings)
		delete(settings, "join-lines")
	}
	text, err := yaml.Marshal(settings)
	if err != nil {
		return nil, err
	}
	l.options.Settings, err = config.Parse("settings", text)
	if fault, ok := errors.AsType[*config.Error](err); ok {
		return nil, errors.New("settings: " + fault.Message) // its line is not one of the user's file
	}
	return l, err
}

func (*linter) GetLoadMode() string { return register.LoadModeTypesInfo }

func (l *linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s := suite.New(l.options)
	survey, err := s.Survey(dir)
	if err != nil {
		return nil, err
	}
	// All that golangci-lint's cache knows of a plugin is its analyzers' names.
	s.Facts.Name += "_" + survey.FactsKey
	salt := &analysis.Analyzer{
		Name: linterName + "_" + survey.FindingsKey,
		Doc:  "stand for retrylint's settings in the cache key",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
	// Under any name but the linter's, the messages would gain a prefix.
	reporter := s.Reporter(linterName, func(pass *analysis.Pass) error {
		for _, d := range diagnostics(pass.Fset, s.Result(pass), l.joinLines) {
			pass.Report(d)
		}
		return nil
	})
	return []*analysis.Analyzer{reporter, salt}, nil
}
