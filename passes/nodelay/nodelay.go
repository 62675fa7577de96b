package nodelay

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries that do not wait.
var Analyzer = check.New(rule.NoDelay, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if s.Immediate == nil {
		return nil
	}
	round := s.Immediate.Rounds[0]
	v := &check.Verdict{
		Message: check.Failure(round) + " is retried with no wait, which floods a server that is already failing",
		Advice:  "back off before the next attempt",
	}
	if s.Kind == site.Supervise {
		v.Message = "after " + check.Failure(round) + " the loop reconnects with no wait, which floods a server that is already failing"
	}
	return v.CiteOperation(round)
}
