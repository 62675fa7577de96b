// Nothing is a multichecker whose one analyzer declares a fact and does no
// work. It measures what any analysis across packages must cost.
package main

import (
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/multichecker"
)

type fact struct{}

func (*fact) AFact() {}

func main() {
	multichecker.Main(&analysis.Analyzer{
		Name:      "nothing",
		Doc:       "do nothing, but on every dependency",
		FactTypes: []analysis.Fact{new(fact)},
		Run:       func(*analysis.Pass) (any, error) { return nil, nil },
	})
}
