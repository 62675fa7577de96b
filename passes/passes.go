// Package passes lists retrylint's analyzers, for drivers that host them.
package passes

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/passes/bodyreuse"
	"github.com/retrylint/retrylint/passes/ctxonly"
	"github.com/retrylint/retrylint/passes/ctxsleep"
	"github.com/retrylint/retrylint/passes/lasterror"
	"github.com/retrylint/retrylint/passes/nestedretry"
	"github.com/retrylint/retrylint/passes/nobudget"
	"github.com/retrylint/retrylint/passes/nocap"
	"github.com/retrylint/retrylint/passes/nodelay"
	"github.com/retrylint/retrylint/passes/nojitter"
	"github.com/retrylint/retrylint/passes/nonidempotent"
	"github.com/retrylint/retrylint/passes/notimeout"
	"github.com/retrylint/retrylint/passes/respleak"
	"github.com/retrylint/retrylint/passes/retry4xx"
	"github.com/retrylint/retrylint/passes/retryafter"
	"github.com/retrylint/retrylint/passes/retryall"
	"github.com/retrylint/retrylint/passes/txretry"
	"github.com/retrylint/retrylint/passes/unbounded"
)

// Default returns the analyzers of the rules that are on by default.
func Default() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		nojitter.Analyzer,
		nodelay.Analyzer,
		unbounded.Analyzer,
		retry4xx.Analyzer,
		txretry.Analyzer,
		nonidempotent.Analyzer,
		nestedretry.Analyzer,
		bodyreuse.Analyzer,
	}
}

// Strict returns the analyzers of the rules that strict mode adds.
func Strict() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		ctxonly.Analyzer,
		retryall.Analyzer,
		retryafter.Analyzer,
		notimeout.Analyzer,
		ctxsleep.Analyzer,
		nocap.Analyzer,
		nobudget.Analyzer,
		lasterror.Analyzer,
		respleak.Analyzer,
	}
}
