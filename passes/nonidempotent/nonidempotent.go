package nonidempotent

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

//go:embed doc.go
var doc string

// Analyzer reports POSTs that are resent with no idempotency key.
var Analyzer = check.New(rule.NonIdempotent, doc, judge)

func judge(s *site.Site) *check.Verdict {
	fault := s.Unkeyed
	if fault == nil {
		return nil
	}
	round := *fault.Rounds[0]
	round.Statuses &= known.Ambiguous
	resent := "a " + fault.Request.Method + " is sent again after " + check.Failure(&round)
	v := &check.Verdict{
		Message: resent + " with no idempotency key, so it may take effect twice",
		Advice:  "send one key with every attempt",
	}
	if fault.Request.Key == walk.FreshKey {
		v.Message = resent + " with a new idempotency key each time, so it may take effect twice"
		v.Advice = "make the key once, before the first attempt"
	}
	return v.Cite(fault.Request.Made.End(), "the request is made here").CiteOperation(&round)
}
