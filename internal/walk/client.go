package walk

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// libraryRequest returns a request in a library's type, which embeds net/http's.
func (w *walker) libraryRequest(c *call, s *state, row known.Row) *value {
	request := c.args[0]
	switch {
	case row.Does == known.NewsRequest:
		request = w.httpRole(c, s, known.NewRequest).parts[0]
	case c.method: // it is given a context
		clone := *c
		clone.args = []*value{w.embeddedRequest(s, request), c.args[1]}
		request = w.httpRole(&clone, s, known.CloneRequest)
	}
	p := w.allocate(s, c.at, "wrapper")
	w.set(s, p, "Request", request)
	if c.fallible() {
		return tupleOf(pointerTo(p, ir.Pointer), nilValue)
	}
	return pointerTo(p, ir.Pointer)
}

func (w *walker) embeddedRequest(s *state, wrapper *value) *value {
	return w.load(s, w.child(w.target(wrapper), "Request"), ir.Request)
}

func (w *walker) requestWithPolicy(c *call, s *state, row known.Row) []result {
	policy, send, params := w.callPolicy(c, s, row), row.Send, c.params()
	var request *value
	switch {
	case send.URL < 0 && len(params) == 0:
		request = cmp.Or(policy.values[known.Nested], unknownOf(ir.Request, FromShared))
	case send.URL < 0:
		request = w.embeddedRequest(s, params[0])
	default:
		method, body := textValue(send.Method), nilValue
		if send.Method == "" {
			method = params[0]
		}
		if send.Body >= 0 {
			body = params[send.Body]
		}
		// A builder has been given the headers and the body already.
		if content := s.entry(policy.object, contentKey); content != nil {
			body = w.describe(s, ir.Void, body, content)
		}
		request = w.newRequest(c, s, policy.values[known.Context], method, params[send.URL], body)
		if s.entry(policy.object, headersKey) != nil || policy.unsure && policy.library.BuildsRequests {
			w.set(s, request.at, contentKey, unknownOf(ir.Void, FromForeign))
		}
	}
	return w.sendWithPolicy(c, s, policy, request)
}

func (w *walker) sendWithPolicy(c *call, s *state, policy *Policy, request *value) []result {
	send := *c
	send.results = []ir.Type{ir.Response, ir.Error}
	return w.retry(s, libraryRetry{
		call: &send, policy: policy,
		attempt: func(s *state) []result {
			op := w.sending(s, unknownOf(ir.Client, 0), request)
			op.body, op.standard = nil, true // they buffer the body
			results := w.operate(&send, s, op)
			for i, r := range results {
				r.marks |= ClosedBody | ReadRetryAfter
				if o := outcomeOf(r); o.err.kind != null && policy.library.RespondsToErrors {
					results[i].value = tupleOf(w.emptyResponse(c, r.state), o.err)
				}
			}
			return results
		},
		repeats: func(s *state, o outcome) []result { return w.repeatsResponse(c, s, o, policy) },
	})
}

// emptyResponse returns the response of a request that got none.
func (w *walker) emptyResponse(c *call, s *state) *value {
	p := w.allocate(s, c.at, "empty")
	p.fresh, p.origins = false, FromFailure
	w.set(s, p, "StatusCode", numberValue(0))
	return &value{kind: present, typ: ir.Response, at: p, origins: FromFailure}
}

// repeatsResponse yields whether a library's HTTP client sends a request again.
func (w *walker) repeatsResponse(c *call, s *state, o outcome, policy *Policy) []result {
	if !policy.unsure && policy.values[known.Narrowed] == nil && policy.values[known.RetryIf] == nil {
		return w.failedOrHasStatus(s, o, known.Statuses(policy.Settings[known.Retried].Value))
	}
	var results []result
	// Whatever a test that cannot be followed says, it is not taken to retry a success.
	for _, r := range w.failedOrHasStatus(s, o, known.Failures) {
		verdicts := only(r.state, unknownOf(ir.Bool, FromFailure))
		if !policy.unsure && policy.values[known.Narrowed] == nil {
			verdicts = w.isChosen(c.at, r.state, o, policy)
		}
		for _, verdict := range verdicts {
			if _, certain := verdict.value.truth(); !certain && r.value == falseValue {
				verdict.value = falseValue
			}
			results = append(results, verdict)
		}
	}
	return results
}

func statusOf(s *state, response *value) *value {
	if response.kind == null {
		return numberValue(0)
	}
	return cmp.Or(s.entry(response, "StatusCode"), derive(ir.Int, response))
}

func (w *walker) hasStatus(s *state, response *value, statuses known.Statuses) []result {
	singled := s.singled
	results := w.byStatus(s, statusOf(s, response), func(code *value) *value {
		if code.kind != number {
			return derive(ir.Bool, code)
		}
		return boolValue(statuses.Has(int(code.num)))
	})
	for _, r := range results {
		r.singled = singled // it is the library that names them
	}
	return results
}

func (w *walker) failedOrHasStatus(s *state, o outcome, statuses known.Statuses) []result {
	switch failed, certain := o.err.truth(); {
	case !certain:
		return only(s, derive(ir.Bool, o.err, o.first))
	case failed:
		return only(s, trueValue)
	}
	return w.hasStatus(s, o.first, statuses)
}

// judgeResponse evaluates a library's default test, when the user's own calls it.
func (w *walker) judgeResponse(c *call, s *state, statuses known.Statuses) []result {
	last := len(c.args) - 1
	results := w.failedOrHasStatus(s, outcome{c.args[last-1], c.args[last]}, statuses)
	for i, r := range results {
		results[i].value = tupleOf(r.value, nilValue)
	}
	return results
}

// observeClient observes a client that is built to retry, as it stands when the
// function that builds it returns.
func (w *walker) observeClient(at spot, ends []result) {
	var built []*state
	for _, end := range ends {
		if values := end.value.results(); len(values) > 0 && values[len(values)-1].isError() && values[0].kind == null {
			continue // it was given up half built
		}
		if w.settingsIn(end.state, w.built) == nil {
			return // something that cannot be seen may have changed it
		}
		built = append(built, end.state)
	}
	for _, s := range built {
		w.set(s, w.built.at, keptKey, trueValue)
		w.observeBuilt(at, s, w.built)
	}
}

// observeBuilt observes what a client does with any request or call.
func (w *walker) observeBuilt(at spot, s *state, client *value) {
	policy, c := w.policyOf(at, s, client), &call{at: at, results: []ir.Type{ir.Error}}
	if row, _ := known.RowOf(client.name); row.Repeats != known.OnlyChosen {
		w.sendWithPolicy(c, s, policy, unknownOf(ir.Request, FromShared))
		return
	}
	w.retry(s, libraryRetry{
		call: c, policy: policy,
		attempt: func(s *state) []result { return w.operate(c, s, operation{class: Remote, input: &value{}}) },
		repeats: func(s *state, o outcome) []result { return w.repeatsCallback(c, s, o, policy, known.OnlyChosen) },
	})
}
