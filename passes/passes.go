// Package passes lists retrylint's analyzers, for drivers that host them.
package passes

import "golang.org/x/tools/go/analysis"

// Default returns the analyzers of the rules that are on by default.
func Default() []*analysis.Analyzer {
	return []*analysis.Analyzer{}
}

// Strict returns the analyzers of the rules that strict mode adds.
func Strict() []*analysis.Analyzer {
	return []*analysis.Analyzer{}
}
