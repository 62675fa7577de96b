package bodyreuse

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries that send a drained body.
var Analyzer = check.New(rule.BodyReuse, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if s.Drained == nil {
		return nil
	}
	round := s.Drained.Rounds[0]
	v := &check.Verdict{
		Message: round.Operation.Name + " is given the same reader again, so later attempts send an empty or partial body",
		Advice:  "rebuild or rewind the body for each attempt",
	}
	return v.CiteOperation(round)
}
