// Package config holds the settings that apply to a package.
package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/project"
	"github.com/retrylint/retrylint/internal/rule"
)

// FileName is the name of the configuration file.
const FileName = ".retrylint.yaml"

// Config is the settings in force for one package.
type Config struct {
	// Waits and Jitter name a team's own functions that wait and that return
	// a random value, as types.Func.FullName spells them.
	Waits, Jitter []string
	// KeyHeaders names further headers that carry an idempotency key.
	KeyHeaders []string
	// HelperPath is the import path of the backoff helper, if it is set.
	HelperPath string
	// TimingFixesOnly withholds the fixes that change behaviour.
	TimingFixesOnly bool
	// Tests and Generated say whether such files are checked.
	Tests, Generated bool

	// Home is where the search for the settings began.
	Home project.Home
	// File is the configuration file that was read, if any.
	File string

	strict   bool
	rules    map[rule.Name]bool // exceptions to strict
	exclude  []string
	harmless []*regexp.Regexp
}

// Analyzer yields the *Config of the package under analysis. A host that runs
// a rule's analyzer has chosen that rule, so here the strict rules are on
// unless the file says otherwise.
var Analyzer = &analysis.Analyzer{
	Name: "retryconfig",
	Doc:  "load retrylint's settings",
	Run: func(pass *analysis.Pass) (any, error) {
		c := &Config{Home: project.HomeOf(pass), strict: true}
		return c, c.read("")
	},
	ResultType: reflect.TypeFor[*Config](),
}

// Load returns the settings of a home: those of the named file or, if the name
// is empty, of the nearest one, overridden by over.
func Load(home project.Home, file string, over Settings) (*Config, error) {
	c := &Config{Home: home}
	if err := c.read(file); err != nil {
		return nil, err
	}
	c.apply(over)
	return c, nil
}

func (c *Config) read(file string) error {
	if file == "" && c.Home.Dir != "" {
		file = project.Find(c.Home.Dir, FileName)
	}
	if file == "" {
		return nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	settings, err := Parse(file, data)
	if err != nil {
		return err
	}
	c.File = file
	c.apply(settings)
	return nil
}

// apply overrides single values and adds to lists.
func (c *Config) apply(s Settings) {
	override(&c.strict, s.Strict)
	override(&c.Tests, s.Tests)
	override(&c.Generated, s.Generated)
	if s.Fix != "" {
		c.TimingFixesOnly = s.Fix == FixTiming
	}
	if s.Helper != "" {
		c.HelperPath = s.Helper
	}
	if c.rules == nil {
		c.rules = map[rule.Name]bool{}
	}
	for name, on := range s.Rules {
		c.rules[name] = on
	}
	c.Waits = append(c.Waits, s.Waits...)
	c.Jitter = append(c.Jitter, s.Jitter...)
	c.KeyHeaders = append(c.KeyHeaders, s.KeyHeaders...)
	c.exclude = append(c.exclude, s.Exclude...)
	for _, pattern := range s.HarmlessPosts {
		c.harmless = append(c.harmless, compileURLPattern(pattern))
	}
}

func override(value, with *bool) {
	if with != nil {
		*value = *with
	}
}

// Dir returns the directory that paths in the settings are relative to.
func (c *Config) Dir() string {
	if c.File != "" {
		return filepath.Dir(c.File)
	}
	return c.Home.Dir
}

// Enabled reports whether a rule is on.
func (c *Config) Enabled(name rule.Name) bool {
	if on, ok := c.rules[name]; ok {
		return on
	}
	return c.strict || !name.IsStrict()
}

// Checks reports whether findings in a file are wanted.
func (c *Config) Checks(src project.Source) bool {
	if src.Name == "" || src.IsTest() && !c.Tests || src.Generated && !c.Generated {
		return false
	}
	rel, inside := project.Rel(c.Dir(), src.Name)
	return !inside || !slices.ContainsFunc(c.exclude, func(pattern string) bool {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, rel) || doublestar.MatchUnvalidated(pattern+"/**", rel)
	})
}

// HarmlessPost reports whether the team has declared a POST to this URL safe
// to repeat. The URL holds only its constant parts, with "{}" for the others.
func (c *Config) HarmlessPost(url string) bool {
	withoutQuery, _, _ := strings.Cut(url, "?")
	return slices.ContainsFunc(c.harmless, func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(url) || pattern.MatchString(withoutQuery)
	})
}

// compileURLPattern compiles a pattern in which "*" stands for any text. One
// that begins with a slash matches the end of a URL, since the part before it
// is seldom a constant.
func compileURLPattern(pattern string) *regexp.Regexp {
	expr := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + "$"
	if !strings.HasPrefix(pattern, "/") {
		expr = "^" + expr
	}
	return regexp.MustCompile(expr)
}
