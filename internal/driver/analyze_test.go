package driver

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/drivertest"
)

type someFact struct{}

func (*someFact) AFact() {}

func TestOpaquePackageIsAnalysedOnlyWhenRequested(t *testing.T) {
	dir := drivertest.Module(t, drivertest.Files{
		"m.go":             "package m\n\nimport (\n\t\"example.com/m/opaque\"\n\t\"example.com/m/plain\"\n)\n\nvar X = opaque.F() + plain.F()\n",
		"opaque/opaque.go": "package opaque\n\nfunc F() int { return 1 }\n",
		"plain/plain.go":   "package plain\n\nfunc F() int { return 2 }\n",
	})
	for pattern, want := range map[string][]string{".": {"m", "plain"}, "./...": {"m", "opaque", "plain"}} {
		program, err := Load(t.Context(), Request{Dir: dir, Patterns: []string{pattern}})
		require.NoError(t, err)
		var analysed []string
		faults, err := program.Analyze(t.Context(), Job{
			Analyzer: &analysis.Analyzer{FactTypes: []analysis.Fact{new(someFact)}, Run: func(pass *analysis.Pass) (any, error) {
				analysed = append(analysed, pass.Pkg.Name())
				return nil, nil
			}},
			Opaque:     func(path string) bool { return path == "example.com/m/opaque" },
			Sequential: true,
		})
		require.NoError(t, err)
		assert.Empty(t, faults)
		assert.ElementsMatch(t, want, analysed, pattern)
	}
}
