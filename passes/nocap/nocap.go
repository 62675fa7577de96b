package nocap

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports delays that grow without limit.
var Analyzer = check.New(rule.NoCap, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Runaway) == 0 {
		return nil
	}
	v := &check.Verdict{
		Message: "the delay grows with no ceiling, so a long outage is followed by a longer wait",
		Advice:  "limit the delay",
	}
	if s.Strict.Runaway[0].Overflows {
		v.Message = "the delay overflows before its ceiling is applied, so late attempts do not wait"
		v.Advice = "limit the exponent"
	}
	for _, wait := range s.Strict.Runaway {
		v.Cite(wait.Trail.End(), "the wait")
	}
	return v
}
