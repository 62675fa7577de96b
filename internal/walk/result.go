package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// settleErrors forks on each error that an operation's callee may or may not
// return, such as one that it received from a channel, so that the site's tests
// of it are not taken for tests of the answer.
func (w *walker) settleErrors(results []result) []result {
	var settled []result
	for _, r := range results {
		values := r.value.results()
		last := len(values) - 1
		if _, certain := values[last].truth(); certain || r.phase != first || r.failed() || r.latest == nil {
			settled = append(settled, r)
			continue
		}
		with := func(s *state, err *value) result { return result{s, resultOf(append(values[:last:last], err))} }
		failed := r.fork()
		if values[last].origins.Has(FromData) {
			w.fail(failed, r.latest)
			failed.marks |= AppError
			settled = append(settled, with(failed, failureValue))
		} else {
			settled = append(settled, with(failed, &value{kind: created, typ: ir.Error, opaque: true, origins: values[last].origins}))
		}
		settled = append(settled, with(r.state, nilValue))
	}
	return settled
}

// returnFrom notes what a callee has made of the outcome of the operation.
func (w *walker) returnFrom(c *call, callee *frame, r result, wasRefused bool) {
	if r.phase == first && c.at.frame == w.watch.frame && r.marks.Has(Consumed) {
		r.marks &^= MayWait // what a session does as it ends is no pause
	}
	if !c.fallible() {
		return
	}
	values := r.value.results()
	err := values[len(values)-1]
	isError, certain := err.truth()
	isError = isError && certain
	// After an error, a refusal tells nothing more, and would keep paths apart.
	r.refused = (wasRefused || isError && !r.cancelled) && (!r.failed() || r.statuses != 0)
	switch {
	case err.kind == null && !err.assumed && w.absorbs(c, callee, r):
		r.forgive()
	case err.kind == null && r.failed() && values[0] == falseValue:
		r.marks |= NotYet
	case err.kind != null:
		r.marks &^= NotYet
		if isError && !w.describe(r.state, ir.Void, err).origins.Has(FromFailure) && !r.cancelled {
			r.forgetTimeouts(callee)
		}
	}
}

// forgetTimeouts drops the timers of a callee's select that it took for an error.
func (s *state) forgetTimeouts(callee *frame) {
	isTimeout := func(wait *Wait) bool { return wait.at.frame == callee && wait.at.instruction().Op == ir.Select }
	if slices.ContainsFunc(s.waits, isTimeout) && (!s.failed() || !s.subject.at.inLoop(callee, ir.NoLoop)) {
		s.waits = slices.DeleteFunc(slices.Clone(s.waits), isTimeout)
		s.marks |= MayWait
	}
}

// absorbs reports whether a callee that returns no error has dealt with a failure
// by itself, so that its caller sees a success.
func (w *walker) absorbs(c *call, callee *frame, r result) bool {
	if r.phase != first || !r.failed() || !r.subject.at.inLoop(callee, ir.NoLoop) || len(r.waits) > 0 && r.inner == nil {
		return false
	}
	if r.marks.Has(Consumed) && r.named.Name == "" || c.returns(ir.Bool) {
		return false
	}
	return !slices.ContainsFunc(r.value.results(), func(v *value) bool {
		return r.statuses != 0 && v.typ != ir.Error && v.kind != null || w.describe(r.state, ir.Void, v).origins.Has(FromFailure)
	})
}

// forgive makes a success of the path's failure.
func (s *state) forgive() {
	s.opening, s.opened = s.began.op, s.began
	s.subject, s.statuses, s.singled, s.attempt, s.inner, s.method = nil, 0, 0, nil, nil, ""
	s.errorType, s.named, s.denied, s.waits = known.Failure{}, known.Failure{}, nil, nil
	s.marks &= Dialed | Consumed | Savepoint
}
