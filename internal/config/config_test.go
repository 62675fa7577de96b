package config_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/config"
	"github.com/retrylint/retrylint/internal/drivertest"
	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
)

const everyKey = `version: 1
strict: true
rules:
  nodelay: false
tests: true
generated: false
exclude: [legacy]
fix: timing
helper: example.com/m/pause
waits: &ours
  - (*example.com/m.Clock).Pause
  - (example.com/m.Timer[T]).Tick
jitter: *ours
key-headers: [X-Dedupe]
harmless-posts: [/search]
`

func load(t *testing.T, text string, over config.Settings) *config.Config {
	t.Helper()
	dir := drivertest.Module(t, drivertest.Files{config.FileName: text})
	cfg, err := config.Load(project.Home{Dir: dir, IsModule: true}, "", over)
	require.NoError(t, err)
	return cfg
}

func TestEveryKey(t *testing.T) {
	cfg := load(t, everyKey, config.Settings{})
	assert.True(t, cfg.Enabled(rule.NoCap))
	assert.False(t, cfg.Enabled(rule.NoDelay))
	assert.True(t, cfg.Tests)
	assert.True(t, cfg.TimingFixesOnly)
	assert.Equal(t, "example.com/m/pause", cfg.HelperPath)
	assert.Equal(t, []string{"(*example.com/m.Clock).Pause", "(example.com/m.Timer[T]).Tick"}, cfg.Waits)
	assert.Equal(t, cfg.Waits, cfg.Jitter)
	assert.Equal(t, []string{"X-Dedupe"}, cfg.KeyHeaders)
}

func TestOverridesReplaceValuesAndExtendLists(t *testing.T) {
	cfg := load(t, everyKey, config.Settings{Strict: new(false), Fix: config.FixAll, KeyHeaders: []string{"X-Once"}})
	assert.False(t, cfg.Enabled(rule.NoCap))
	assert.False(t, cfg.Enabled(rule.NoDelay))
	assert.False(t, cfg.TimingFixesOnly)
	assert.Equal(t, []string{"X-Dedupe", "X-Once"}, cfg.KeyHeaders)
}

func TestOrdinaryFiles(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "---\n", "rules:\nexclude:\n"} {
		assert.True(t, load(t, text, config.Settings{}).Enabled(rule.NoJitter), "%q", text)
	}
	assert.True(t, load(t, "\ufeff# é\r\ntests: true\r\n", config.Settings{}).Tests)
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"tests: true\nstrikt: true":         `f:2: unknown key "strikt"; the keys are exclude, fix, `,
		"rules:\n  nojiter: false":          `f:2: rules: unknown rule "nojiter"; the rules are bodyreuse, `,
		"rules:\n\n  nojitter: sometimes":   `f:3: rules: nojitter: want true or false, not "sometimes"`,
		"rules: [nojitter]":                 `f:1: rules: want lines of the form "rule: value"`,
		"strict:":                           `f:1: strict: want true or false`,
		"tests: true\ntests: false":         `f:2: tests is set twice`,
		"fix: none":                         `f:1: fix: want "all" or "timing", not "none"`,
		"version: 2":                        `f:1: version: this retrylint reads version 1, not "2"`,
		"exclude: legacy":                   `f:1: exclude: want a list`,
		"exclude:\n  - a\n  - '[b'":         `f:3: exclude: want a path pattern, not "[b"`,
		"waits:\n  - Sleep":                 `f:2: waits: want a function such as `,
		"jitter: [pkg.Rand()]":              `f:1: jitter: want a function such as `,
		"key-headers: [My Key]":             `f:1: key-headers: want a header name`,
		"harmless-posts: [[a]]":             `f:1: harmless-posts: want a single value`,
		"helper: ../backoff":                `f:1: helper: malformed import path`,
		"- strict":                          `f:1: want lines of the form "key: value"`,
		"tests: true\n---\nstrict: true":    `f:2: want one YAML document`,
		"tests: true\nexclude:\n\t- legacy": `line 3`,
	} {
		_, err := config.Parse("f", []byte(text))
		assert.ErrorContains(t, err, want, "%q", text)
	}
}

func TestSearchStopsAtTheRepository(t *testing.T) {
	dir := drivertest.Tree(t, drivertest.Files{config.FileName: "tests: true", "inside/go.mod": "", "repo/.git": "", "repo/m/go.mod": ""})
	for home, want := range map[string]bool{"inside": true, "repo/m": false} {
		cfg, err := config.Load(project.Home{Dir: filepath.Join(dir, home)}, "", config.Settings{})
		require.NoError(t, err)
		assert.Equal(t, want, cfg.Tests, home)
	}
}

func TestExclude(t *testing.T) {
	cfg := load(t, `exclude: [./legacy/, "**/*_mock.go", "cmd/*/main.go"]`, config.Settings{})
	for name, want := range map[string]bool{
		"legacy/a.go": false, "legacy/deep/a.go": false, "legacyish/a.go": true, "pkg/legacy/a.go": true,
		"db_mock.go": false, "a/b/db_mock.go": false, "cmd/x/main.go": false, "cmd/x/run.go": true, "../db_mock.go": true,
	} {
		assert.Equal(t, want, cfg.Checks(project.Source{Name: filepath.Join(cfg.Dir(), name)}), name)
	}
}

func TestHarmlessPost(t *testing.T) {
	cfg := load(t, `harmless-posts: [/search, /users/*/lookup, "https://logs.example.com/*"]`, config.Settings{})
	for url, want := range map[string]bool{
		"{}/search": true, "https://a.example/v1/search?q={}": true, "{}/research": false, "{}/search/save": false,
		"{}/users/{}/lookup": true, "https://logs.example.com/v1": true, "https://logsXexample.com/v1": false, "{}": false,
	} {
		assert.Equal(t, want, cfg.HarmlessPost(url), url)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	f.Add("rules: &a {nojitter: *a}\n")
	f.Add("harmless-posts: [!!binary /w==]\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := config.Parse("f", []byte(text))
		if fault, ok := errors.AsType[*config.Error](err); ok {
			assert.Positive(t, fault.Line)
		}
		if err != nil {
			assert.Regexp(t, "^f:", err.Error())
			return
		}
		// Whatever is accepted can be put to use.
		cfg, err := config.Load(project.Home{}, "", settings)
		require.NoError(t, err)
		cfg.HarmlessPost(text)
		cfg.Checks(project.Source{Name: "a/b.go"})
	})
}
