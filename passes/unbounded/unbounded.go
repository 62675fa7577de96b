package unbounded

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries that may never end.
var Analyzer = check.New(rule.Unbounded, doc, judge)

func judge(s *site.Site) *check.Verdict {
	fault := s.Unbounded
	if fault == nil {
		return nil
	}
	round := fault.Rounds[0]
	v := &check.Verdict{}
	switch fault.Lack {
	case site.NoCap:
		v.Message = check.Failure(round) + " is retried with no cap or deadline, so an outage blocks the caller for ever"
		v.Advice = "limit the attempts"
	case site.Uncounted:
		v.Message = check.Failure(round) + " is retried without counting towards the cap, so the retry may never end"
		v.Advice = "count every attempt"
		v.Cite(fault.Gate.Trail.End(), "the cap")
	case site.RenewedTimer:
		v.Message = "the timeout is started anew in each round, so " + check.Failure(round) + " may be retried for ever"
		v.Advice = "start the timer once, before the loop"
		v.Cite(fault.Gate.Trail.End(), "the timeout")
	}
	return v.CiteOperation(round)
}
