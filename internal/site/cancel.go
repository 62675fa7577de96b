package site

import (
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Cancelled reports whether the driver has lost interest in the package. The
// search for sites then stops, so the driver must discard what it gets.
type Cancelled func() bool

// CancelAnalyzer yields a Cancelled that is never true. A driver that can be
// cancelled supplies its own.
var CancelAnalyzer = &analysis.Analyzer{
	Name:       "retrycancel",
	Doc:        "tell the search for retry sites when to stop",
	ResultType: reflect.TypeFor[Cancelled](),
	Run:        func(*analysis.Pass) (any, error) { return Cancelled(func() bool { return false }), nil },
}
