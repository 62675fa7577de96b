package respleak

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports responses that a retry leaves open.
var Analyzer = check.New(rule.RespLeak, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Leaking) == 0 {
		return nil
	}
	round := s.Strict.Leaking[0]
	v := &check.Verdict{
		Message: check.Failure(round) + " is retried with its body still open, so each attempt holds a connection",
		Advice:  "close the body before the next attempt",
	}
	return v.CiteOperation(round)
}
