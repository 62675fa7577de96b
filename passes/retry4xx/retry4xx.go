package retry4xx

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries of permanent failures.
var Analyzer = check.New(rule.Retry4xx, doc, judge)

func judge(s *site.Site) *check.Verdict {
	fault := s.Hopeless
	if fault == nil {
		return nil
	}
	// The round may follow other statuses too, which are not the evidence.
	round := *fault.Rounds[0]
	round.Statuses &= fault.Statuses
	v := &check.Verdict{
		Message: check.Failure(&round) + " is retried, and can never succeed",
		Advice:  "give up on permanent failures",
	}
	return v.CiteOperation(&round)
}
