package walk

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A libraryRetry is the loop inside a library, for one call.
type libraryRetry struct {
	*call
	policy *Policy
	// attempt runs the operation once.
	attempt func(*state) []result
	// repeats yields whether the library would try again after an outcome.
	repeats func(*state, outcome) []result
}

// An outcome is what an attempt returned.
type outcome struct{ first, err *value }

func outcomeOf(r result) outcome {
	values := r.value.results()
	return outcome{values[0], values[len(values)-1]}
}

// callPolicy gathers the settings under which a library's call retries.
func (w *walker) callPolicy(c *call, s *state, row known.Row) *Policy {
	p := w.derivedSettings(c, s)
	if row.Does == known.Runs {
		w.configure(c, s, row, p)
	}
	return w.policyOf(c.at, s, pointerTo(p, ir.Pointer))
}

func (w *walker) runWithPolicy(c *call, s *state, row known.Row) []result {
	if row.Op >= len(c.params()) { // a version that is not known
		return w.callUnlisted(c, s)
	}
	policy, fn := w.callPolicy(c, s, row), c.params()[row.Op]
	repeat := cmp.Or(row.Repeats, policy.library.Repeats)
	results := []ir.Type{ir.Error}
	switch {
	case repeat == known.WhileNotDone:
		results = []ir.Type{ir.Bool, ir.Error}
	case len(c.results) == 2:
		results = c.results
	}
	args := w.argumentsFor(fn, func(t ir.Type) *value {
		if ctx := policy.values[known.Context]; t == ir.Context && ctx != nil {
			return ctx
		}
		return unknownOf(t, 0)
	})
	return w.retry(s, libraryRetry{
		call: c, policy: policy,
		attempt: func(s *state) []result { return w.callValue(c.at, s, fn, args, results) },
		repeats: func(s *state, o outcome) []result { return w.repeatsCallback(c, s, o, policy, repeat) },
	})
}

// argumentsFor returns what a library passes to a function of the user's.
func (w *walker) argumentsFor(fn *value, argument func(ir.Type) *value) []*value {
	var args []*value
	if body := w.prog.Func(fn.name); fn.kind == function && body != nil {
		for i := fn.receivers(); i < body.Params; i++ {
			args = append(args, argument(body.Instrs[i].Type))
		}
	}
	return args
}

// retry evaluates a library's retry. It is observed if it is what the walk came
// for; within another retry, it is one attempt that may be marked as repeated.
func (w *walker) retry(s *state, r libraryRetry) []result {
	switch {
	case s.phase == before && (w.isGoal(r.at) || r.at.frame.beneath) && r.policy.Attempts != 1:
		w.observeRetry(s, r)
		return nil
	case s.phase == before || s.phase == after:
		return only(s, w.successResults(r.call, s, operation{input: &value{}}, nil))
	}
	var results []result
	for _, attempted := range r.attempt(s) {
		o := outcomeOf(attempted)
		verdicts := only(attempted.state, falseValue)
		if r.policy.Attempts != 1 {
			verdicts = r.repeats(attempted.state, o)
		}
		for _, verdict := range verdicts {
			results = append(results, result{verdict.state, w.lastResult(verdict, o, r)})
		}
	}
	return results
}

// lastResult returns what a library returns if every attempt has one outcome.
func (w *walker) lastResult(verdict result, o outcome, r libraryRetry) *value {
	s, err := verdict.state, w.unmarked(verdict.state, o.err, r.name.Pkg)
	if again, certain := verdict.value.truth(); again || !certain {
		if s.failed() && s.phase == first {
			w.innerRetry(s, r.at, Repeater{Policy: r.policy})
		}
		if s.failed() {
			s.marks |= MayWait
		}
		if err.kind == null && certain && !r.policy.library.RespondsToErrors {
			return w.withError(r.call, s, &value{kind: created, typ: ir.Error, opaque: true, origins: FromFailure})
		}
	}
	if len(r.results) == 2 {
		return tupleOf(o.first, err)
	}
	return w.withError(r.call, s, err)
}

func (w *walker) observeRetry(s *state, r libraryRetry) {
	x := watch{frame: r.at.frame, loop: ir.NoLoop, policy: r.policy, attempts: r.policy.Attempts, call: r.at.instr}
	w.observe(x, []*state{s}, func(s *state) {
		w.repeatCalls(s, func(s *state) (again []*state) {
			for _, attempted := range r.attempt(s) {
				o := outcomeOf(attempted)
				for _, verdict := range r.repeats(attempted.state, o) {
					again = append(again, w.goOn(r.at, verdict, o, r.policy)...)
				}
			}
			return again
		})
	})
}

// goOn takes a path that a library may retry through its limits and its wait.
func (w *walker) goOn(at spot, verdict result, o outcome, policy *Policy) []*state {
	s := verdict.state
	if repeats, certain := verdict.value.truth(); certain && !repeats {
		w.leave(s)
		return nil
	} else if !certain {
		w.mayEnd(at, s, verdict.value.origins|fromLibrary)
	}
	for _, limit := range policy.limits() {
		w.mayEnd(at, s, limit)
	}
	var again []*state
	for _, hooked := range w.runHook(at, s, o, policy) {
		for _, r := range w.delayAfter(at, hooked.state, o, policy) {
			w.wait(at, r.state, r.value, true)
			again = append(again, r.state)
		}
	}
	return again
}

// runHook calls what the user has asked to be told of each retry. It may wait,
// rewind a body or renew credentials.
func (w *walker) runHook(at spot, s *state, o outcome, policy *Policy) []result {
	switch hook := policy.values[known.Hook]; {
	case hook != nil && hook.kind == function && w.prog.Func(hook.name) != nil:
		return w.consult(at, s, hook, o)
	case hook != nil && hook.kind != null && hook.kind != function, policy.unsure:
		s.marks |= MayWait | Rewound
	}
	return only(s, nothing)
}

// delayAfter yields how long a library waits after an outcome.
func (w *walker) delayAfter(at spot, s *state, o outcome, policy *Policy) []result {
	if len(policy.ownDelays) == 0 || policy.unsure {
		return only(s, policy.delay())
	}
	fn := policy.ownDelays[0]
	if len(policy.ownDelays) > 1 || fn.kind != function || w.prog.Func(fn.name) == nil {
		return only(s, unknownOf(ir.Duration, FromForeign))
	}
	results := w.consult(at, s, fn, o)
	if policy.values[known.DelayFunc].kind == list { // it is one term of a sum
		for i, r := range results {
			results[i].value = derive(ir.Duration, r.value, policy.delay())
		}
	}
	return results
}

// consult calls a function of the user's about an outcome, and yields its first
// result.
func (w *walker) consult(at spot, s *state, fn *value, o outcome) []result {
	results := w.callValue(at, s, fn, w.argumentsFor(fn, func(t ir.Type) *value {
		switch {
		case t == ir.Error:
			return o.err
		case t == ir.Response, t == ir.Pointer && o.first.typ == ir.Response:
			return o.first
		case t == ir.Context:
			return &value{kind: present, typ: ir.Context}
		case t.Numeric(): // the count or the delay, which may be compared with a limit
			return unknownOf(t, FromShared)
		}
		return unknownOf(t, 0)
	}), nil)
	for i, r := range results {
		if values := r.value.results(); len(values) > 0 {
			results[i].value = values[0]
		}
	}
	return results
}

// repeatsCallback yields whether a library calls its callback again.
func (w *walker) repeatsCallback(c *call, s *state, o outcome, policy *Policy, repeat known.Repeat) []result {
	failed, certain := o.err.truth()
	switch {
	case !certain:
		return only(s, derive(ir.Bool, o.err))
	case repeat == known.WhileNotDone && !failed:
		if policy.Settings[known.Attempts].Set { // who counts attempts, retries
			s.marks &^= NotYet
		}
		return only(s, not(o.first))
	case !failed && o.first.typ == ir.Response && policy.values[known.Retried] != nil:
		return w.repeatsResponse(c, s, o, policy)
	case !failed, repeat == known.WhileNotDone:
		return only(s, falseValue)
	case repeat == known.OnlyRetryable:
		return only(s, w.isMarked(s, o.err, c.name.Pkg, known.MarksRetryable))
	case repeat == known.OnlyConflicts:
		return w.isFailure(s, o.err, known.KubernetesConflict)
	}
	ignoresMark := policy.Settings[known.Unmarked].Constant && !policy.unsure
	if marked := w.isMarked(s, o.err, c.name.Pkg, known.MarksPermanent); marked != falseValue && !ignoresMark {
		return only(s, not(marked))
	}
	switch {
	case policy.unsure, policy.values[known.Narrowed] != nil:
		return only(s, unknownOf(ir.Bool, FromFailure))
	case policy.values[known.RetryIf] != nil:
		return w.isChosen(c.at, s, o, policy)
	case policy.values[known.Codes] != nil:
		return w.hasCode(s, o.err, policy.values[known.Codes])
	case repeat == known.OnlyChosen && policy.library.Repeats != known.AllButPermanent:
		return only(s, unknownOf(ir.Bool, FromFailure))
	}
	return only(s, trueValue)
}

// isChosen asks the user's own predicates whether a library is to retry.
func (w *walker) isChosen(at spot, s *state, o outcome, policy *Policy) []result {
	return w.anyOf(s, alternatives(policy.values[known.RetryIf]), func(s *state, fn *value) []result {
		row, _ := known.RowOf(fn.name)
		switch named := known.FailureOf(fn.name); {
		case fn.kind == number:
			return w.hasStatus(s, o.first, known.Statuses(fn.num))
		case fn.kind != function:
		case row.Does == known.Judges:
			return w.failedOrHasStatus(s, o, row.Statuses)
		case row.Does == known.LacksMark:
			return only(s, not(w.isMarked(s, o.err, fn.name.Pkg, known.MarksPermanent)))
		case named.Cause != known.Unclassified:
			return w.isFailure(s, o.err, named)
		case w.prog.Func(fn.name) != nil:
			return w.consult(at, s, fn, o)
		}
		return only(s, verdictIfFailed(s))
	})
}

// verdictIfFailed stands for a test that cannot be followed, but would surely not
// retry a success.
func verdictIfFailed(s *state) *value {
	if !s.failed() && s.statuses == 0 {
		return falseValue
	}
	return unknownOf(ir.Bool, FromFailure)
}

// hasCode yields whether an error has one of the gRPC codes or HTTP statuses.
func (w *walker) hasCode(s *state, err, codes *value) []result {
	if codes.kind != list && codes.kind != number || !s.failed() {
		return only(s, w.verdictOn(s, err))
	}
	listed := codes.parts
	for _, code := range known.CodesIn(codes.num) {
		listed = append(listed, &value{kind: number, num: float64(code), name: known.GRPCCode})
	}
	return w.anyOf(s, listed, func(s *state, code *value) []result {
		switch {
		case code.kind != number:
			return only(s, w.verdictOn(s, err))
		case code.name == known.GRPCCode:
			return w.isFailure(s, err, known.FailureOfCode(code.name, int(code.num)))
		case s.statuses == 0:
			s.statuses = known.Failures
		}
		return w.byStatus(s, &value{kind: status, op: s.subject}, func(v *value) *value { return boolValue(v.num == code.num) })
	})
}
