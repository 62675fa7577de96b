package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A call is a call with its callee resolved as far as it can be.
type call struct {
	at       spot
	name     known.Symbol // empty for a func value that is not known
	body     *ir.Func
	effects  known.Effects
	results  []ir.Type
	args     []*value // receiver first
	captured []*value
	method   bool
	// dynamic is the func value or interface, if the callee is not known.
	dynamic *value
}

// params returns the arguments after the receiver.
func (c *call) params() []*value {
	if c.method && len(c.args) > 0 {
		return c.args[1:]
	}
	return c.args
}

// paramOfType returns the first argument after the receiver that has a type.
func (c *call) paramOfType(t ir.Type) *value {
	in, fn, params := c.at.instruction(), c.at.frame.fn, c.params()
	if len(in.Args) < len(params) {
		return nil
	}
	for i, ref := range in.Args[len(in.Args)-len(params):] {
		if fn.TypeOf(ref) == t {
			return params[i]
		}
	}
	return nil
}

func (c *call) returns(t ir.Type) bool { return slices.Contains(c.results, t) }

// fallible reports whether the last result is an error.
func (c *call) fallible() bool { return len(c.results) > 0 && c.results[len(c.results)-1] == ir.Error }

func (c *call) answersYesOrNo() bool { return len(c.results) == 1 && c.results[0] == ir.Bool }

// startsChild reports whether the call is there to start a process. One that also
// talks to a peer may only run a credential helper on the way.
func (c *call) startsChild() bool { return c.effects.Has(known.Spawns) && !c.effects.Has(known.Remote) }

// isUnchecked reports whether the program ignores the outcome of the call itself.
// A call that a library makes stands at the library's.
func (c *call) isUnchecked() bool {
	in := c.at.instruction()
	return in.Flags&(ir.Unchecked|ir.Deferred) != 0 && known.LibraryOf(c.at.frame.fn.Detail(in).Symbol.Pkg) == nil
}

func (w *walker) callInstr(at spot, s *state) []result {
	in := at.instruction()
	detail, args := at.frame.fn.Detail(in), w.operands(at.frame, s, in.Args)
	c := &call{at: at, name: detail.Symbol, effects: detail.Effects, results: detail.Types, args: args, method: detail.Method}
	switch in.Op {
	case ir.CallValue:
		if isGetBody(at.frame.fn, in.Args[0]) {
			s.marks |= Rewound
			body := &value{kind: present, typ: ir.Reader, at: w.allocate(s, at, ""), born: s.phase}
			return only(s, tupleOf(body, nilValue))
		}
		c.args = args[1:]
		w.resolveValue(c, args[0])
	case ir.Invoke:
		w.resolveMethod(c, detail.Symbol.Base())
	default:
		c.body = w.prog.Func(c.name)
	}

	switch {
	case w.calledOnRoute(c, s):
		return nil
	case in.Flags&ir.Spawned != 0:
		if s.phase != before && c.effects.Has(known.Remote|known.Opaque) {
			s.delegated = w.describe(s, ir.Void, slices.Concat(c.args, c.captured)...)
		}
		w.forgetCaptured(s, &value{parts: c.captured})
		w.escape(c, s, &value{origins: FromShared})
		return only(s, nothing)
	case in.Flags&ir.Deferred != 0:
		if c.effects.Has(known.Transacts) || len(c.captured) > 0 || c.name.Base() == "Close" || c.name == cancelFunc || releases(c) {
			s.defers = append(slices.Clip(s.defers), c)
		}
		return only(s, nothing)
	case s.phase == before && w.isGoal(at):
		return w.observeCall(c, s)
	case s.phase == before && c.fallible() && (at.frame.stop != noStop || at.frame.beneath) && !c.effects.Has(known.Transacts):
		return doubtErrors(w.call(c, s))
	}
	return w.call(c, s)
}

func (w *walker) resolveValue(c *call, fn *value) {
	if fn.kind != function {
		c.dynamic = fn
		if fn.detail != nil {
			c.effects |= fn.detail.Effects
		}
		return
	}
	c.name, c.effects, c.body = fn.name, fn.detail.Effects, w.prog.Func(fn.name)
	if fn.detail.Method {
		c.method, c.args = true, slices.Concat(fn.parts, c.args)
	} else {
		c.captured = fn.parts
	}
}

// resolveMethod finds the method behind an interface whose content is known.
func (w *walker) resolveMethod(c *call, method string) {
	receiver := c.args[0]
	if receiver.kind != boxed || receiver.detail.Symbol.Name == "" {
		c.dynamic = receiver
		return
	}
	name := receiver.detail.Symbol.Member(method)
	body := w.prog.Func(name)
	effects, described := known.EffectsOf(name)
	switch {
	case body != nil:
		c.body, c.effects = body, body.Effects
	case described && name.Pkg != "net":
		c.effects = effects
	case known.LibraryOf(name.Pkg) == nil:
		c.dynamic = receiver
		return
	}
	if known.RoleOf(c.name) == known.NoRole || body != nil {
		c.name = name
	}
	c.args = slices.Concat([]*value{receiver.bare()}, c.args[1:])
}

// callValue calls a func value on behalf of the instruction at a spot.
func (w *walker) callValue(at spot, s *state, fn *value, args []*value, results []ir.Type) []result {
	c := &call{at: at, args: args, results: results, effects: known.Callback | known.Opaque}
	if w.resolveValue(c, fn); c.body != nil {
		c.results = c.body.Results
	}
	return w.call(c, s)
}

// callMethod is callValue for a method of an interface value.
func (w *walker) callMethod(at spot, s *state, receiver *value, method string, args []*value, results []ir.Type) []result {
	c := &call{at: at, args: slices.Concat([]*value{receiver}, args), results: results, method: true}
	w.resolveMethod(c, method)
	return w.call(c, s)
}

func (w *walker) call(c *call, s *state) []result {
	w.spawns = w.spawns || c.startsChild() && (s.phase == before || c.at.frame == w.watch.frame)
	for _, model := range []func(*call, *state) ([]result, bool){w.callConfigured, w.callRole, w.callSend, w.callTx, w.callLibrary, w.callErrorTest} {
		if results, ok := model(c, s); ok {
			return results
		}
	}
	if c.body == nil {
		return w.callUnseen(c, s)
	}
	if s.phase != before && w.watch.loop == ir.NoLoop && c.body == w.watch.frame.fn && w.watch.policy == nil {
		w.recurse(c, s)
		return nil
	}
	for f := c.at.frame; f != nil; f = f.caller.frame {
		if s.phase != before && f == w.watch.frame && w.watch.loop != ir.NoLoop {
			continue // the loop's operation may be in another branch of its own function
		}
		// A wrapper that is handed another function is not recursing.
		if f.fn == c.body && (c.body.Recursive || !slices.ContainsFunc(c.args, isFunction)) {
			return w.callAgain(c, s, f)
		}
	}
	if !w.follows(c, s) {
		return w.callUnseen(c, s)
	}
	return w.inline(c, s)
}

func isFunction(v *value) bool { return v.kind == function }

// Sizes of functions that are followed although they hold no operation, in
// instructions.
const (
	maxHelper      = 150
	maxConstructor = 600
)

// follows reports whether a call is worth following into.
func (w *walker) follows(c *call, s *state) bool {
	fn := c.body
	if c.at.frame.depth >= w.maxDepth || s.phase == after || len(c.args) != fn.Params || w.tangled[fn] && s.phase != before {
		return false
	}
	handsOn := func(v *value) bool { return v.kind == function && v.detail.Effects.Has(known.Fallible|known.Repeats) }
	switch {
	case s.phase == before && (c.at.frame.beneath || w.isGoal(c.at)) && fn.Effects.Has(known.Repeats|known.Sends|known.Configures):
		return true
	case fn.Effects.Has(known.Transacts):
		return s.phase != before || len(fn.Instrs) <= maxHelper || c.returns(ir.Tx)
	case c.returns(ir.Request) || c.returns(ir.Client) || fn.Effects.Has(known.Configures) && !fn.Effects.Has(known.Fallible):
		return len(fn.Instrs) <= maxConstructor
	case s.phase == before:
		return len(fn.Instrs) <= maxHelper && c.at.frame.depth < 4 &&
			(!fn.Effects.Has(known.Remote|known.Opaque) || c.paramOfType(ir.Request) != nil && !fn.Effects.Has(known.Sends))
	case !fn.Effects.Has(known.Remote|known.Opaque) && !slices.ContainsFunc(c.args, handsOn):
		return len(fn.Instrs) <= maxHelper || len(fn.Instrs) <= maxConstructor && (fn.Effects.Has(known.Waits) || w.concerns(c, s))
	case !s.failed() && s.phase == first:
		return true
	}
	// After the failure only the way back to the operation is of interest, and
	// whatever may wait or judge.
	aim := s.subject
	if !s.failed() {
		aim = s.opening
	}
	if aim != nil {
		if instr, ok := aim.at.within(c.at.frame); ok && instr == c.at.instr {
			return true
		}
	}
	return fn.Recursive || fn.Parent != "" || len(fn.Instrs) <= maxConstructor &&
		(w.concerns(c, s) || fn.Effects.Has(known.Waits) && !fn.Effects.Has(known.Remote))
}

// concerns reports whether a call is given the failure or the response.
func (w *walker) concerns(c *call, s *state) bool {
	return slices.ContainsFunc(c.args, func(v *value) bool {
		return v.isError() || v.typ == ir.Response || v.kind == status || v.kind == record && w.describe(s, ir.Void, v).origins.Has(FromFailure)
	})
}

func (w *walker) inline(c *call, s *state) []result {
	f, caller := w.frameOf(c.at, c.body), s.locals
	s.locals = locals{}
	w.bindParams(f, s, c)
	if s.phase == before && f.beneath && f.fn.Recursive && w.retries(Repeater{Func: f.fn, Loop: ir.NoLoop}) {
		w.observeFunction(f, s)
		return nil
	}
	wasRefused, phase := s.refused, s.phase
	steps, costly := w.steps, len(w.costly)
	results := w.newRun(f).from(0, s)
	if phase != before && w.steps-steps > maxCalleeSteps && len(w.costly) == costly && !f.fn.Recursive && f.fn.Parent == "" {
		w.costly = append(w.costly, f.fn)
	}
	if phase == first && c.at.frame == w.watch.frame && c.fallible() {
		results = w.settleErrors(results)
	}
	for i, r := range results {
		if r.locals = caller; i < len(results)-1 {
			r.locals = caller.clone()
		}
		if r.phase != before {
			w.returnFrom(c, f, r, wasRefused)
		}
	}
	return results
}

func (w *walker) bindParams(f *frame, s *state, c *call) {
	for i := range f.fn.Params + f.fn.Free {
		t := f.fn.Instrs[i].Type
		v := unknownOf(t, FromShared)
		if i < f.fn.Params && i < len(c.args) {
			v = c.args[i]
		} else if i >= f.fn.Params && i-f.fn.Params < len(c.captured) {
			v = c.captured[i-f.fn.Params]
		}
		// A method with a value receiver may be reached through a pointer.
		if i == 0 && t == ir.Struct && v.kind == present && v.at != nil {
			v = w.load(s, v.at, t)
		}
		s.registers.set(int32(i), v)
	}
}

// callAgain stands in for a recursion that is not the site. If it follows a
// failure, it is an inner retry, which ends in that failure.
func (w *walker) callAgain(c *call, s *state, running *frame) []result {
	if s.phase != first || !s.failed() || !s.subject.at.inLoop(running, ir.NoLoop) {
		return w.callUnseen(c, s)
	}
	w.innerRetry(s, spot{running, 0}, Repeater{Func: running.fn, Loop: ir.NoLoop})
	values := w.failureResults(c)
	if s.statuses != 0 && c.fallible() {
		values[len(values)-1] = &value{kind: created, typ: ir.Error, opaque: true, origins: FromFailure}
	}
	return only(s, resultOf(values))
}

func (w *walker) runDefers(s *state) []result {
	defers := s.defers
	s.defers = nil
	results := only(s, nothing)
	for _, c := range slices.Backward(defers) {
		var next []result
		for _, r := range results {
			if (c.name.Base() == "Close" || releases(c) && len(c.captured) == 0) && !c.effects.Has(known.Transacts) {
				mayRelease(c, r.state)
				w.closed(c, r.state)
				next = append(next, r)
				continue
			}
			for _, after := range w.call(c, r.state) {
				next = append(next, result{after.state, nothing})
			}
		}
		results = next
	}
	return results
}
