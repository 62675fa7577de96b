package walk

import (
	"cmp"
	"go/token"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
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
	case known.NewsRequest, known.KeepsRequest:
		v = w.libraryRequest(c, s, row)
	case known.GivesStatus:
		v = statusOf(s, c.args[0])
	case known.TestsStatus:
		return w.hasStatus(s, c.args[0], row.Statuses), true
	case known.Judges:
		return w.judgeResponse(c, s, row.Statuses), true
	case known.MarksPermanent, known.MarksRetryable:
		v = w.mark(c)
	case known.LacksMark:
		v = not(w.isMarked(s, c.args[0], c.name.Pkg, known.MarksPermanent))
	case known.Fails:
		v = &value{kind: created, typ: ir.Error}
	case known.GivesDelay, known.GivesFixed, known.GivesJitter, known.Steps, known.Ticks, known.Pauses, known.Sleeps, known.Continues:
		v = w.pace(c, s, row)
	case known.Combines:
		v = c.args[0]
	case known.Hides:
		w.set(s, w.target(c.args[0]), unsureKey, trueValue)
		v = nothing
	case known.WrapsClient:
		client := w.allocate(s, c.at, "client")
		w.set(s, client, "Transport", c.args[0])
		v = pointerTo(client, ir.Client)
	default:
		// What is not listed and returns one object is an option of no interest,
		// or a setter that returns its receiver.
		if !listed && (len(c.results) != 1 || !mayBeSettings(c.results[0]) || c.method && c.args[0].typ == ir.Response) {
			return w.callUnlisted(c, s), true
		}
		v = w.callOption(c, s, row, listed)
	}
	return only(s, v), true
}

func mayBeSettings(t ir.Type) bool {
	return t == ir.Pointer || t == ir.Interface || t == ir.Signature || t == ir.Struct
}

func (w *walker) callUnlisted(c *call, s *state) []result {
	input := w.describe(s, ir.Void, c.args...)
	if c.method && c.args[0].typ == ir.Response {
		return only(s, w.answer(c, s, &value{origins: c.args[0].origins}))
	}
	if results, ok := w.judge(c, s, input); ok && s.phase != before {
		return results
	}
	return only(s, w.answer(c, s, &value{origins: input.origins | FromShared, vars: input.vars}))
}

// callOption evaluates a function that makes settings, or a method that changes
// its receiver's.
func (w *walker) callOption(c *call, s *state, row known.Row, listed bool) *value {
	var object *value
	if c.method && row.Does != known.Derives && w.settingsIn(s, c.args[0]) != nil && c.args[0].bare().at != nil {
		object = c.args[0]
	} else {
		object = &value{kind: present, typ: ir.Pointer, name: c.name, at: w.derivedSettings(c, s)}
		if known.LibraryOf(c.name.Pkg).BuildsRequests {
			w.set(s, object.at, "Header", pointerTo(w.allocate(s, c.at, "Header"), ir.Map))
		}
	}
	p := object.bare().at
	switch {
	case row.Does == known.AddsHeaders:
		if added := c.args[1].at; added == nil || !added.fresh || added.lookup(anyKey) != nil {
			w.set(s, p, headersKey, trueValue)
		}
		fallthrough
	case c.method && !listed:
		w.add(s, p, contentKey, w.describe(s, ir.Void, c.params()...))
	default:
		w.configure(c, s, row, p)
	}
	switch {
	case row.Does != known.Builds || !w.isGoal(c.at):
	case c.results[0] == ir.Pointer:
		w.built = object
	default: // a transport or an interceptor, which has no setters
		w.observeBuilt(c.at, s, object)
	}
	return object
}

// mark wraps an error in a library's mark, which is named after the function.
func (w *walker) mark(c *call) *value {
	err := c.args[0]
	switch failed, certain := err.truth(); {
	case !certain:
		return derive(ir.Error, err).with(FromFailure, 0)
	case !failed:
		return err
	}
	return &value{kind: created, typ: ir.Error, name: c.name, text: w.spell(err), parts: []*value{err}}
}

// markOf returns how an error is itself marked for a package. Each major version
// of a library knows only its own marks.
func markOf(err *value, pkg string) known.Does {
	name := err.name
	if err.kind == boxed {
		name = err.detail.Symbol
	}
	if name.Pkg != pkg || err.kind != boxed && err.kind != created {
		return known.Sets
	}
	row, _ := known.RowOf(name)
	return row.Does
}

// isMarked returns whether an error's chain holds a mark.
func (w *walker) isMarked(s *state, err *value, pkg string, mark known.Does) *value {
	if markOf(err, pkg) == mark {
		return trueValue
	}
	marked := falseValue
	if err.kind == unknown || err.opaque {
		marked = w.verdictOn(s, err)
	}
	for _, wrapped := range w.unwrap(s, err) {
		if deeper := w.isMarked(s, wrapped, pkg, mark); deeper != falseValue && marked != trueValue {
			marked = deeper
		}
	}
	return marked
}

// unmarked returns an error as a library hands it back: without its mark.
func (w *walker) unmarked(s *state, err *value, pkg string) *value {
	if markOf(err, pkg) != known.Sets {
		if wrapped := w.unwrap(s, err); len(wrapped) == 1 {
			return wrapped[0]
		}
	}
	return err
}

// pace evaluates the functions that a library offers to the user's own loop.
func (w *walker) pace(c *call, s *state, row known.Row) *value {
	switch row.Does {
	case known.GivesFixed:
		return unknownOf(ir.Duration, FromShared)
	case known.GivesJitter:
		return unknownOf(ir.Duration, FromRandom)
	case known.Ticks:
		return unknownOf(ir.Pointer, FromForeign)
	case known.Sleeps:
		w.wait(c.at, s, c.args[len(c.args)-1], true)
		return w.context(c, s, known.ContextErr)
	}
	policy := cmp.Or(w.policyOf(c.at, s, c.args[0]), &Policy{unsure: true, capped: true})
	delay := policy.delay()
	switch row.Does {
	case known.Pauses:
		w.wait(c.at, s, delay, true)
		return nothing
	case known.Continues:
		return not(w.givesUp(s, policy))
	case known.Steps:
		steps := w.child(w.target(c.args[0]), settingKey(known.Attempts))
		w.store(s, steps, w.arithmetic(s, token.SUB, ir.Int, w.load(s, steps, ir.Int), numberValue(1)))
	}
	if len(c.results) == 2 {
		return tupleOf(delay, w.givesUp(s, policy))
	}
	if len(policy.limits()) > 0 && delay.kind == number { // it may be the value that says to stop
		return unknownOf(ir.Duration, FromShared)
	}
	return delay
}

// givesUp returns whether a policy tells the user's own loop to end.
func (w *walker) givesUp(s *state, policy *Policy) *value {
	limits := policy.limits()
	if len(limits) == 0 {
		return falseValue
	}
	if s.phase != before && w.watch.policy == nil {
		w.watch.attempts = policy.Attempts
	}
	return unknownOf(ir.Bool, limits[0])
}
