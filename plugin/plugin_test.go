package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/helper"
)

type settings = map[string]any

const source = `package m

func Wait(int) {}

func f() {
	for {
		Wait(1)
	}
}

func overlap() {
	for {
		Wait(1)
	}
}
`

func build(t *testing.T, raw settings) []*analysis.Analyzer {
	t.Helper()
	construct, err := register.GetPlugin(linterName)
	require.NoError(t, err)
	p, err := construct(raw)
	require.NoError(t, err)
	p.(*linter).options.Rules = drivertest.Rules()
	analyzers, err := p.BuildAnalyzers()
	require.NoError(t, err)
	return analyzers
}

// issues returns the line, the message and the number of fixes of each diagnostic.
func issues(t *testing.T, raw settings) []string {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule}, ".")
	require.NoError(t, err)
	graph, err := checker.Analyze(build(t, raw), pkgs, &checker.Options{SanityCheck: true})
	require.NoError(t, err)
	var found []string
	for _, action := range graph.Roots {
		require.NoError(t, action.Err)
		for _, d := range action.Diagnostics {
			assert.Equal(t, linterName, action.Analyzer.Name)
			assert.Empty(t, d.Related)
			found = append(found, fmt.Sprintf("%d %s [%d]", action.Package.Fset.Position(d.Pos).Line, d.Message, len(d.SuggestedFixes)))
		}
	}
	return found
}

func TestIssues(t *testing.T) {
	dir := drivertest.Module(t, drivertest.Files{"m.go": source, ".retrylint.yaml": "rules: {unbounded: false}"})
	t.Chdir(dir)
	_, err := helper.Install(dir)
	require.NoError(t, err)

	const jitter, bound = "nojitter: the wait is constant", "unbounded: the loop has no cap"
	both := settings{"unbounded": true}
	assert.Equal(t, []string{"6 " + jitter + " [1]", "12 " + jitter + " [1]"}, issues(t, nil))
	assert.Equal(t, []string{"6 " + jitter + "; " + bound + " [2]", "12 " + jitter + "; " + bound + " [1]"}, issues(t, settings{"rules": both}))
	assert.Equal(t,
		[]string{"6 " + jitter + " [1]", "6 " + bound + " [1]", "12 " + jitter + " [1]", "12 " + bound + " [0]"},
		issues(t, settings{"rules": both, "join-lines": false}))
}

func TestNamesChangeWithWhatTheCacheCannotSee(t *testing.T) {
	dir := drivertest.Module(t, nil)
	t.Chdir(dir)
	names := func() (findings, facts string) {
		analyzers := build(t, nil)
		return analyzers[1].Name, analyzers[0].Requires[0].Requires[0].Name
	}
	seen := map[string]bool{}
	step := func(what string) (facts string) {
		findings, facts := names()
		again, _ := names()
		assert.Equal(t, findings, again, what)
		assert.False(t, seen[findings], what)
		seen[findings] = true
		return facts
	}

	bare := step("nothing")
	_, err := helper.Install(dir)
	require.NoError(t, err)
	assert.Equal(t, bare, step("the helper"))
	drivertest.Write(t, dir, drivertest.Files{baseline.FileName: string(baseline.Encode([]baseline.Entry{{File: "m.go", Rule: "nocap"}}))})
	assert.Equal(t, bare, step("a baseline"))
	drivertest.Write(t, dir, drivertest.Files{".retrylint.yaml": "waits: [example.com/m.pause]"})
	assert.NotEqual(t, bare, step("a configuration"))
}

func TestBadSettings(t *testing.T) {
	for want, raw := range map[string]settings{
		`settings: unknown key "strikt"`:           {"strikt": true},
		`settings: rules: unknown rule "all"`:      {"rules": settings{"all": true}},
		`settings: join-lines: want true or false`: {"join-lines": "no"},
	} {
		_, err := newLinter(raw)
		require.Error(t, err)
		assert.True(t, strings.HasPrefix(err.Error(), want), err)
	}
}
