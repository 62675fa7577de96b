// Package config holds the settings that apply to a package.
package config

import (
	"reflect"

	"golang.org/x/tools/go/analysis"
)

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
}

// HarmlessPost reports whether the team has declared a POST to this URL safe
// to repeat. The URL holds only its constant parts, with "{}" for the others.
func (c *Config) HarmlessPost(url string) bool { return false }

// Analyzer yields the *Config of the package under analysis.
var Analyzer = &analysis.Analyzer{
	Name:       "retryconfig",
	Doc:        "load retrylint's settings",
	Run:        func(*analysis.Pass) (any, error) { return &Config{}, nil },
	ResultType: reflect.TypeFor[*Config](),
}
