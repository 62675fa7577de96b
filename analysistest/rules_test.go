package analysistest_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/suite"
	"github.com/retrylint/retrylint/passes"
)

// Each rule has a package of findings with silent cases beside them. All rules
// must be silent on the look-alikes and on the shared helpers.
func TestDefaultRules(t *testing.T) {
	dir := filepath.Join(analysistest.TestData(), "rules")
	for _, a := range passes.Default() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			analysistest.Run(t, dir, a, "./"+a.Name, "./lookalikes", "./try", "./sender")
		})
	}
}

// The helper is read like any other code: it is clean, and so is its use, but a
// fault around it is still found.
func TestHelperIsUnderstood(t *testing.T) {
	t.Parallel()
	analysistest.Run(t, filepath.Join(analysistest.TestData(), "rules"), allRules(t), "./helper", "github.com/retrylint/retrylint/backoff")
}

// allRules returns one analyzer that reports the findings of every default rule.
func allRules(t *testing.T) *analysis.Analyzer {
	s := suite.New(suite.Options{})
	return s.Reporter("all", func(pass *analysis.Pass) error {
		assert.Empty(t, s.Result(pass).Failures)
		for _, shown := range s.Result(pass).Findings {
			pass.Report(shown.Diagnostic())
		}
		return nil
	})
}
