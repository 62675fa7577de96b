package ctxsleep

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports waits that ignore a context.
var Analyzer = check.New(rule.CtxSleep, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Deaf) == 0 {
		return nil
	}
	v := &check.Verdict{
		Message: "the wait after a failure ignores the context, so a cancelled call sleeps on",
		Advice:  "end the wait when the context is done",
	}
	if s.Form == site.Library {
		v.Message, v.Advice = s.Callee+" is not given the context, so a cancelled call sleeps on", "pass the context to the library"
	}
	for _, wait := range s.Strict.Deaf {
		v.Cite(wait.Trail.End(), "the wait")
	}
	return v
}
