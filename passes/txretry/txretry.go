package txretry

import (
	_ "embed"

	"github.com/retrylint/retrylint/internal/check"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

//go:embed doc.go
var doc string

// Analyzer reports retries inside database transactions.
var Analyzer = check.New(rule.TxRetry, doc, judge)

func judge(s *site.Site) *check.Verdict {
	fault := s.InTx
	if fault == nil {
		return nil
	}
	round := fault.Rounds[0]
	v := &check.Verdict{
		Message: round.Operation.Name + " is retried inside an open transaction, which keeps its locks and may already be aborted",
		Advice:  "roll back, and retry the whole transaction",
	}
	if fault.Tx.Own {
		v.Message = "after " + check.Failure(round) + " the transaction is not rolled back, so it keeps its locks during the retry"
		v.Advice = "roll back before the wait"
	}
	if fault.Tx.Arrived {
		v.Cite(fault.Tx.Trail.End(), "the transaction is open here")
	} else {
		v.Cite(fault.Tx.Trail.End(), "the transaction begins here")
	}
	return v.CiteOperation(round)
}
