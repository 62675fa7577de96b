package walk

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// The marks that libraries wrap errors in.
var (
	permanentMark = known.Symbol{Name: "permanent"}
	retryableMark = known.Symbol{Name: "retryable"}
)

// observeCall observes the retries that the goal's call leads to.
func (w *walker) observeCall(c *call, s *state) []result {
	w.handed = map[known.Symbol]bool{}
	for _, arg := range c.args {
		if arg.kind == function {
			w.handed[arg.name] = true
		}
	}
	results := w.call(c, s)
	if w.built == nil {
		return nil
	}
	w.home.stop = noStop // a client is configured after it is made
	return results
}

// callLibrary evaluates the functions of retry libraries.
func (w *walker) callLibrary(c *call, s *state) ([]result, bool) {
	library := known.LibraryOf(c.name.Pkg)
	if library == nil || c.name.Pkg == w.prog.Path {
		return nil, false
	}
	row, listed := library.RowOf(c.name)
	var v *value
	switch row.Does {
	case known.Runs:
		return w.runWithPolicy(c, s, row), true
	case known.Requests:
		return w.requestWithPolicy(c, s, row), true
	case known.NewsRequest:
		v = w.httpRole(c, s, known.NewRequest)
		v.parts[0] = w.libraryRequest(c, s, v.parts[0])
	case known.KeepsRequest:
		if v = c.args[0]; !c.method {
			v = tupleOf(w.libraryRequest(c, s, v), nilValue)
		}
	case known.MarksPermanent, known.MarksRetryable:
		v = c.args[0]
		if truth, certain := v.truth(); truth && certain {
			mark := map[known.Does]known.Symbol{known.MarksPermanent: permanentMark, known.MarksRetryable: retryableMark}[row.Does]
			v = &value{kind: created, typ: ir.Error, name: mark, text: w.spell(v), parts: []*value{v}}
		} else if !certain {
			v = derive(ir.Error, v).with(FromFailure, 0)
		}
	case known.GivesStatus:
		v = cmp.Or(s.entry(c.args[0], "StatusCode"), numberValue(0))
	case known.GivesJitter, known.GivesDelay, known.Pauses, known.Sleeps, known.Continues:
		v = w.pace(c, s, library, row)
	default:
		// What is not listed and returns one object is an option of no interest,
		// or a setter that returns its receiver.
		if !listed && (len(c.results) != 1 || c.results[0].Scalar() || c.results[0] == ir.Error || c.results[0] == ir.Context) {
			return w.callUnlisted(c, s), true
		}
		v = w.callOption(c, s, row)
	}
	return only(s, v), true
}

func (w *walker) callUnlisted(c *call, s *state) []result {
	input := w.describe(s, ir.Void, c.args...)
	if results, ok := w.judge(c, s, input); ok && s.phase != before {
		return results
	}
	if c.method && c.args[0].typ == ir.Response {
		input.origins |= FromFailure
	}
	return only(s, w.answer(c, s, input.with(FromShared, 0)))
}

func (w *walker) callOption(c *call, s *state, row known.Row) *value {
	if c.method && row.Does == known.Sets {
		receiver := c.args[0]
		if p := receiver.bare().at; p != nil && s.entry(receiver, madeKey) != nil {
			w.configure(c, s, row, p)
			if len(row.Sets) == 0 {
				w.add(s, p, contentKey, w.describe(s, ir.Void, c.params()...))
			}
			return receiver
		}
	}
	p := w.newSettings(c.at, s, c.name)
	if c.method {
		if w.inherit(s, p, c.args[0]); s.entry(c.args[0], madeKey) == nil {
			w.set(s, p, unsureKey, trueValue)
		}
	}
	if c.name.Base() == "CombineDelay" {
		s.ownHeap().set(w.child(p, settingKey(known.DelayFunc)).id, c.args[0])
		return pointerTo(p, ir.Pointer)
	}
	w.configure(c, s, row, p)
	settings := pointerTo(p, ir.Pointer)
	if row.Does == known.Builds && w.isGoal(c.at) {
		w.built = settings
	}
	if row.Does == known.WrapsClient {
		client := w.allocate(s, c.at, "client")
		w.set(s, client, "Transport", settings)
		return pointerTo(client, ir.Client)
	}
	return settings
}

// libraryRequest wraps a request in a library's type, which embeds it.
func (w *walker) libraryRequest(c *call, s *state, request *value) *value {
	p := w.allocate(s, c.at, "wrapper")
	w.set(s, p, "Request", request)
	return pointerTo(p, ir.Pointer)
}

// pace evaluates the functions that a library offers to the user's own loop.
func (w *walker) pace(c *call, s *state, library *known.Library, row known.Row) *value {
	policy := &Policy{Capped: true, Waits: true, Jitter: delayOrigins(library, c.name)}
	if len(c.args) > 0 && len(row.Sets) == 0 {
		policy = cmp.Or(w.policyOf(c.at, s, c.args[0]), policy)
	}
	if row.Does == known.GivesJitter {
		policy.Jitter = FromRandom
	}
	delay := unknownOf(ir.Duration, policy.Jitter|FromShared)
	switch row.Does {
	case known.Sleeps:
		w.wait(c.at, s, c.paramOfType(ir.Duration), true)
		return w.context(c, s, known.ContextErr)
	case known.Pauses:
		if policy.Waits {
			w.wait(c.at, s, delay, true)
		}
		return nothing
	case known.Continues:
		if ends := policy.context(); !policy.Capped && ends == 0 {
			return trueValue
		} else if !policy.Capped {
			return unknownOf(ir.Bool, ends)
		}
		return unknownOf(ir.Bool, FromForeign)
	}
	values := make([]*value, len(c.results))
	for i, t := range c.results {
		values[i] = unknownOf(t, FromForeign)
	}
	if c.results[0] == ir.Duration {
		values[0] = delay
	}
	return resultOf(values)
}

// context returns how the policy's context can end.
func (p *Policy) context() Origins {
	ctx := p.values[known.Context]
	switch {
	case ctx == nil:
		return 0
	case ctx.kind == present && ctx.typ == ir.Context:
		return ctx.origins & (FromStop | FromClock)
	}
	return FromStop
}

// callPolicy gathers the settings under which a library's call retries.
func (w *walker) callPolicy(c *call, s *state, row known.Row) *Policy {
	p := w.newSettings(c.at, s, c.name)
	if c.method {
		if w.inherit(s, p, c.args[0]); s.entry(c.args[0], madeKey) == nil {
			w.set(s, p, unsureKey, trueValue)
		}
	}
	if row.Does == known.Runs {
		w.configure(c, s, row, p)
	}
	return w.policyOf(c.at, s, pointerTo(p, ir.Pointer))
}

func (w *walker) runWithPolicy(c *call, s *state, row known.Row) []result {
	policy, fn := w.callPolicy(c, s, row), c.params()[row.Op]
	repeat := cmp.Or(row.Repeats, policy.library.Repeats)
	results := []ir.Type{ir.Error}
	if repeat == known.WhileNotDone {
		results = []ir.Type{ir.Bool, ir.Error}
	}
	var args []*value
	if body := w.prog.Func(fn.name); fn.kind == function && body != nil {
		for i := fn.receivers(); i < body.Params; i++ {
			arg := unknownOf(body.Instrs[i].Type, 0)
			if arg.typ == ir.Context && policy.values[known.Context] != nil {
				arg = policy.values[known.Context]
			}
			args = append(args, arg)
		}
	}
	return w.withPolicy(c, s, policy, func(s *state) []result { return w.callValue(c.at, s, fn, args, results) },
		func(r result) []result { return w.repeatsCallback(c, r, policy, repeat) })
}

func (w *walker) requestWithPolicy(c *call, s *state, row known.Row) []result {
	policy, send := w.callPolicy(c, s, row), row.Send
	var request *value
	switch {
	case send.URL < 0 && len(c.params()) == 0:
		request = cmp.Or(policy.values[known.Nested], unknownOf(ir.Request, FromParam))
	case send.URL < 0:
		request = w.load(s, w.child(w.target(c.params()[0]), "Request"), ir.Request)
	case send.Method == "":
		request = w.newRequest(c, s, policy.values[known.Context], c.params()[0], c.params()[send.URL], nilValue)
	default:
		request = w.requestOf(c, s, send)
	}
	if policy.content != nil { // a builder's headers and body
		w.set(s, w.target(request), "Body", policy.content)
	}
	return w.sendWithPolicy(c, s, policy, request)
}

func (w *walker) sendWithPolicy(c *call, s *state, policy *Policy, request *value) []result {
	send := *c
	send.results = []ir.Type{ir.Response, ir.Error}
	return w.withPolicy(c, s, policy, func(s *state) []result {
		op := w.sending(c, s, unknownOf(ir.Client, 0), request)
		op.body, op.standard = nil, true // they all rewind the body, and close the response
		results := w.operate(&send, s, op)
		for _, r := range results {
			r.marks |= ClosedBody | ReadRetryAfter
		}
		return results
	}, func(r result) []result { return w.repeatsResponse(c, r, policy) })
}

// withPolicy evaluates a library's retry, given how it makes an attempt and how
// it decides to make another. It is observed if it is what the walk came for.
func (w *walker) withPolicy(c *call, s *state, policy *Policy, attempt func(*state) []result, repeats func(result) []result) []result {
	if s.phase == before && (w.isGoal(c.at) || c.at.frame.beneath) {
		w.observe(watch{frame: c.at.frame, loop: ir.NoLoop, policy: policy, call: c.at.instr}, []*state{s}, func(s *state) {
			w.repeatCalls(s, func(s *state) (again []*state) {
				for _, r := range attempt(s) {
					again = append(again, w.goOn(c.at, policy, repeats(r))...)
				}
				return again
			})
		})
		return nil
	}
	if s.phase == before {
		return only(s, w.withError(c, s, nilValue))
	}
	var results []result
	for _, r := range attempt(s) {
		values := r.value.results()
		for _, verdict := range repeats(r) {
			v := w.withError(c, verdict.state, values[len(values)-1])
			if len(values) == len(c.results) && values[0].kind != boolean {
				v = r.value
			}
			if again, certain := verdict.value.truth(); (again || !certain) && verdict.failed() && policy.Attempts != 1 {
				if verdict.phase == first {
					w.innerRetry(verdict.state, c.at, Repeater{Policy: policy})
				}
				verdict.marks |= MayWait
				if values[len(values)-1].kind == null && len(c.results) == 1 {
					v = &value{kind: created, typ: ir.Error, opaque: true} // it ran out of attempts
				}
			}
			results = append(results, result{verdict.state, v})
		}
	}
	return results
}

// goOn takes the paths that a library would retry through its limits and its wait.
func (w *walker) goOn(at spot, policy *Policy, verdicts []result) (again []*state) {
	for _, r := range verdicts {
		s := r.state
		if repeats, certain := r.value.truth(); certain && !repeats {
			w.leave(s)
			continue
		} else if !certain {
			w.mayEnd(at, s, r.value.origins|fromLibrary)
		}
		if policy.Capped {
			w.mayEnd(at, s, fromCap)
		}
		if policy.Timed {
			w.mayEnd(at, s, FromClock)
		}
		if ends := policy.context(); ends != 0 {
			w.mayEnd(at, s, ends)
		}
		if policy.Waits {
			delay := unknownOf(ir.Duration, policy.Jitter)
			if policy.Jitter == 0 && policy.Delay > 1 {
				delay = numberValue(float64(policy.Delay))
			}
			w.wait(at, s, delay, true)
		}
		again = append(again, s)
	}
	return again
}

// repeatsCallback yields whether a library calls its callback again.
func (w *walker) repeatsCallback(c *call, r result, policy *Policy, repeat known.Repeat) []result {
	values := r.value.results()
	s, err := r.state, values[len(values)-1]
	failed, certain := err.truth()
	marked := func(mark known.Symbol) bool {
		return w.anyInChain(s, err, func(s *state, v *value) []result {
			return only(s, boolValue(v.kind == created && v.name == mark))
		})[0].value == trueValue
	}
	switch {
	case !certain:
		return only(s, derive(ir.Bool, err))
	case repeat == known.WhileNotDone && !failed:
		return only(s, not(values[0]))
	case !failed, repeat == known.WhileNotDone, marked(permanentMark):
		return only(s, falseValue)
	case repeat == known.OnlyRetryable:
		return only(s, boolValue(marked(retryableMark)))
	case repeat == known.OnlyConflicts:
		return w.isFailure(s, err, known.KubernetesConflict)
	case policy.values[known.RetryIf] != nil:
		return w.verdict(c, s, policy, nilValue, err)
	case policy.values[known.Codes] != nil && policy.values[known.Codes].kind == list:
		return w.anyOf(s, policy.values[known.Codes].parts, func(s *state, code *value) []result {
			if code.name.Name == "" && s.failed() && s.statuses == 0 { // an HTTP status
				s.statuses = known.Failures
			}
			if code.name.Name == "" {
				return w.byStatus(s, &value{kind: status, op: s.subject}, func(v *value) *value { return boolValue(v.equal(code)) })
			}
			return w.isFailure(s, err, known.FailureOfCode(code.name, int(code.num)))
		})
	case repeat == known.OnlyChosen, policy.values[known.Narrowed] != nil, err.opaque:
		return only(s, unknownOf(ir.Bool, FromFailure))
	}
	return only(s, trueValue)
}

// repeatsResponse yields whether a library's HTTP client sends a request again.
func (w *walker) repeatsResponse(c *call, r result, policy *Policy) []result {
	s, response, err := r.state, r.value.parts[0], r.value.parts[1]
	statuses := policy.library.Statuses
	switch {
	case policy.values[known.Statused] != nil && err.kind != null:
		return only(s, falseValue)
	case policy.values[known.Statused] != nil:
		statuses = known.Failures
	case policy.values[known.RetryIf] != nil:
		return w.verdict(c, s, policy, response, err)
	case policy.values[known.Narrowed] != nil && s.failed():
		return only(s, unknownOf(ir.Bool, FromFailure|FromBlur))
	case err.kind != null:
		return only(s, trueValue)
	}
	return w.byStatus(s, s.entry(response, "StatusCode"), func(code *value) *value {
		return boolValue(code.kind == number && statuses.Has(int(code.num)))
	})
}

// verdict asks the user's own function whether a library is to retry.
func (w *walker) verdict(c *call, s *state, policy *Policy, response, err *value) []result {
	var args []*value
	for _, a := range policy.library.Verdict {
		args = append(args, map[known.Argument]*value{
			known.ErrorArgument: err, known.ResponseArgument: response, known.OtherArgument: {kind: present, typ: ir.Context},
		}[a])
	}
	fn := policy.values[known.RetryIf]
	if fn.kind != function || w.prog.Func(fn.name) == nil {
		if named := known.FailureOf(fn.name); fn.kind == function && named.Cause != known.Unclassified {
			return w.isFailure(s, err, named)
		}
		return only(s, unknownOf(ir.Bool, FromFailure))
	}
	results := w.callValue(c.at, s, fn, args, nil)
	for i, r := range results {
		results[i].value = r.value.results()[0]
	}
	return results
}

// observeClient observes a client that is built to retry, as it stands when the
// function that builds it returns.
func (w *walker) observeClient(at spot, ends []result) {
	for _, end := range ends {
		policy := w.policyOf(at, end.state, w.built)
		if policy == nil {
			continue
		}
		c := &call{at: at, results: []ir.Type{ir.Response, ir.Error}}
		if policy.library.Repeats != known.OnlyChosen {
			w.sendWithPolicy(c, end.state, policy, unknownOf(ir.Request, FromParam))
			continue
		}
		w.withPolicy(c, end.state, policy, func(s *state) []result {
			return w.callValue(at, s, unknownOf(ir.Signature, FromShared), nil, []ir.Type{ir.Error})
		}, func(r result) []result { return w.repeatsCallback(c, r, policy, known.OnlyChosen) })
	}
}
