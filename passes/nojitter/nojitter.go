package nojitter

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

//go:embed doc.go
var doc string

// Analyzer reports retries whose waits are not random.
var Analyzer = check.New(rule.NoJitter, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if s.Unjittered == nil {
		return nil
	}
	subject := "the " + adjective(s.Unjittered.Waits[0]) + "wait after a failure"
	if s.Form >= site.Call {
		subject += " in " + s.Callee
	}
	v := &check.Verdict{
		Message: subject + " has no jitter, so clients that fail together retry together",
		Advice:  "make the delay random",
	}
	for _, wait := range s.Unjittered.Waits {
		v.Cite(wait.Trail.End(), "the wait")
	}
	return v
}

func adjective(w *walk.Wait) string {
	switch {
	case w.Constant:
		return w.Delay.String() + " "
	case w.Grows:
		return "exponential "
	case w.Varies:
		return "growing "
	}
	return ""
}
