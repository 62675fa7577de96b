package retryall

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries of every error.
var Analyzer = check.New(rule.RetryAll, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Unsorted) == 0 {
		return nil
	}
	round := s.Strict.Unsorted[0]
	v := &check.Verdict{
		Message: "every error from " + round.Operation.Name + " is retried, even one that can never succeed",
		Advice:  "retry only the errors that may pass",
	}
	return v.CiteOperation(round)
}
