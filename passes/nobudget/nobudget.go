package nobudget

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries in a fan-out with no budget.
var Analyzer = check.New(rule.NoBudget, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if !s.Strict.Unbudgeted.IsValid() {
		return nil
	}
	v := &check.Verdict{
		Message: "a goroutine for each item retries with no shared budget, so an outage multiplies the whole batch",
		Advice:  "share a retry budget between them",
	}
	return v.Cite(s.Strict.Unbudgeted, "the goroutines start here")
}
