package lasterror

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries whose exhaustion looks like success.
var Analyzer = check.New(rule.LastError, doc, judge)

func judge(s *site.Site) *check.Verdict {
	if len(s.Strict.Masked) == 0 {
		return nil
	}
	path := s.Strict.Masked[0]
	v := &check.Verdict{
		Message: "after " + check.Failure(path) + " in the last attempt the function returns a nil error, so failure looks like success",
		Advice:  "return the last error",
	}
	return v.CiteOperation(path)
}
