package retryafter

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries that ignore Retry-After.
var Analyzer = check.New(rule.RetryAfter, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Unheeded) == 0 {
		return nil
	}
	round := s.Strict.Unheeded[0]
	v := &check.Verdict{
		Message: "a 429 from " + round.Operation.Name + " is retried without reading Retry-After, so the next attempt may be refused too",
		Advice:  "wait at least as long as the header asks",
	}
	return v.CiteOperation(round)
}
