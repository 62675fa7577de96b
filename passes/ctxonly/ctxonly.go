package ctxonly

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries that only a caller can end.
var Analyzer = check.New(rule.CtxOnly, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.StopOnly) == 0 {
		return nil
	}
	round := s.Strict.StopOnly[0]
	v := &check.Verdict{
		Message: check.Failure(round) + " is retried until a context or a stop signal ends it, which may be never",
		Advice:  "limit the attempts, or set a deadline here",
	}
	return v.CiteOperation(round)
}
