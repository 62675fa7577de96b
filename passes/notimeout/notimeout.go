package notimeout

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

//go:embed doc.go
var doc string

// Analyzer reports attempts with no time limit of their own.
var Analyzer = check.New(rule.NoTimeout, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Untimed) == 0 {
		return nil
	}
	round := s.Strict.Untimed[0]
	v := &check.Verdict{
		Message: round.Operation.Name + " has no timeout, so an attempt that hangs is never retried",
		Advice:  "give the client or each request a timeout",
	}
	if round.Operation.Context.Has(walk.FromClock) {
		v.Message = "all attempts of " + round.Operation.Name + " share one timeout, so the first can use it up"
		v.Advice = "give each attempt a timeout of its own"
	}
	return v.CiteOperation(round)
}
