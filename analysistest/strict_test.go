package analysistest_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/cli"
	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/suite"
)

// TestStrictRules checks a package that is named after a rule for that rule
// alone, and any other for every rule.
func TestStrictRules(t *testing.T) {
	t.Parallel()
	s := suite.New(suite.Options{Settings: config.Settings{Strict: new(true)}})
	analysistest.Run(t, filepath.Join(analysistest.TestData(), "strict"), s.Reporter("strict", func(pass *analysis.Pass) error {
		result, only := s.Result(pass), rule.Name(pass.Pkg.Name())
		assert.Empty(t, result.Failures)
		for _, f := range result.Findings {
			if f.Rule == only || !only.Known() {
				pass.Report(f.Diagnostic())
			}
		}
		return nil
	}), "./...")
}

// everyStrictFault has a finding of each strict rule.
const everyStrictFault = `package m

import (
	"context"
	"net/http"
	"time"
)

func Fetch(url string) (*http.Response, error) {
	for attempt := range 20 {
		if resp, err := http.Get(url); err == nil && resp.StatusCode != 429 {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, nil
}

func Broadcast(ctx context.Context, peers []interface{ Send(string) error }) {
	for _, peer := range peers {
		go func() {
			for peer.Send("a") != nil && ctx.Err() == nil {
				time.Sleep(time.Second)
			}
		}()
	}
}
`

func TestStrictRulesRunAlone(t *testing.T) {
	t.Parallel()
	dir := drivertest.Module(t, drivertest.Files{"m.go": everyStrictFault})
	reported := func(flags ...string) []rule.Name {
		var stdout, stderr strings.Builder
		app := &cli.App{Dir: dir, Stdout: &stdout, Stderr: &stderr}
		require.Zero(t, app.Run(t.Context(), append(flags, "-json", "./...")), stderr.String())
		var found map[string]map[rule.Name]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(stdout.String()), &found))
		return slices.Collect(maps.Keys(found["example.com/m"]))
	}
	assert.Equal(t, []rule.Name{rule.NoJitter}, reported())
	assert.ElementsMatch(t, append(rule.Strict(), rule.NoJitter), reported("-strict"))
	for _, name := range rule.Strict() {
		assert.Equal(t, []rule.Name{name}, reported("-"+string(name)))
	}
}

func TestHelperIsCleanUnderStrict(t *testing.T) {
	t.Parallel()
	dir, err := filepath.Abs("../backoff")
	require.NoError(t, err)
	var out strings.Builder
	assert.Zero(t, (&cli.App{Dir: dir, Stdout: &out, Stderr: &out}).Run(t.Context(), []string{"-strict", "./..."}), out.String())
}

func TestCeilingFixNeedsMin(t *testing.T) {
	t.Parallel()
	const doubles = `package m

import "time"

func Persist(send func(string) error) {
	for delay := time.Second; send("a") != nil; {
		time.Sleep(delay)
		delay *= 2
	}
}
`
	for release, fixed := range map[string]bool{"1.20": false, "1.21": true} {
		found := newFixModule(t, drivertest.Files{"go.mod": "module m\n\ngo " + release + "\n", "m.go": doubles}).findings("-nocap")
		require.Len(t, found, 1)
		assert.Equal(t, fixed, len(found[0].edits) > 0, release)
	}
}
