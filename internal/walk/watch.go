package walk

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A watch is one observation in progress.
type watch struct {
	frame *frame
	loop  int32
	// policy is set when it is a library that goes round, at call.
	policy *Policy
	call   ir.Ref
	// attempts is the cap that a library keeps, for itself or for the loop.
	attempts int
	handed   map[known.Symbol]bool

	variables []*variable
	params    bindings          // of a recursive function, as it is first called
	entry     bindings          // the heap as the round starts
	read      map[*place]*value // the places whose entry value was loaded
	// grew is set when a round has shown that there are more variables.
	grew bool

	paths      []*Path
	operations map[spot]*Operation
	failing    map[ir.Ref][]*Operation
	waits      map[waitKey]*Wait
	decisions  []decision
	decided    map[decisionKey]int
	layers     map[spot]*Layer
	pacing     map[*Wait]bool
	armed      map[*place]spot
	drained    map[*place]bool
	growth     growth
}

// A varSet is a set of loop variables. Any beyond the 63rd share the last bit.
type varSet uint64

// A variable is a register or a place that the rounds of the site carry.
type variable struct {
	bit      varSet
	register ir.Ref
	place    *place
	initial  *value
	symbol   *value // its value in any round
	// step is what a round adds to it, if all that change it add the same.
	step    float64
	uneven  bool
	origins Origins // of the values that rounds give it
	vars    varSet
}

func (x *watch) addVariable(register ir.Ref, p *place, t ir.Type, initial *value) {
	v := &variable{bit: 1 << min(len(x.variables), 63), register: register, place: p, initial: initial}
	if initial.kind == present || initial.kind == boxed || initial.kind == record || initial.kind == function {
		v.symbol = initial.with(0, v.bit) // the object is worth more than the doubt
	} else {
		v.symbol = &value{typ: t, origins: initial.origins &^ FromBlur, vars: v.bit, text: initial.text, at: initial.at}
		if t.Numeric() {
			v.symbol.counter = v
		}
	}
	x.variables = append(x.variables, v)
	x.grew = true
}

// maxEntries is how many different ways of arriving at a site are observed.
const maxEntries = 3

// observe runs rounds of a site from each way of arriving there. A round runs
// with the site's variables unknown, and again if it shows that there are more.
func (w *walker) observe(x watch, entries []*state, round func(s *state)) {
	var distinct []*state
	for _, s := range entries {
		s.cancelled = false
		distinct = absorb(distinct, s, 0)
	}
	depth := x.frame.depth
	defer func() { x.frame.depth, w.watch = depth, nil }()
	x.frame.depth, x.frame.callees = 0, nil
	x.handed = w.handed

	for _, entry := range distinct[:min(len(distinct), maxEntries)] {
		current := x
		w.watch = &current
		if x.loop != ir.NoLoop {
			start, end := phis(x.frame.fn, x.frame.fn.Loops[x.loop].Header)
			for i := start; i < end; i++ {
				current.addVariable(i, nil, x.frame.fn.Instrs[i].Type, w.operand(x.frame, entry, i))
			}
		}
		for pass := 0; pass < 3 && (pass == 0 || current.grew); pass++ {
			round(w.startRound(entry))
		}
		w.observations = append(w.observations, w.conclude(entry))
	}
}

func (w *walker) startRound(entry *state) *state {
	x, s := w.watch, entry.fork()
	x.grew, x.paths, x.decisions = false, nil, nil
	x.read, x.operations, x.failing = map[*place]*value{}, map[spot]*Operation{}, map[ir.Ref][]*Operation{}
	x.waits, x.decided, x.layers = map[waitKey]*Wait{}, map[decisionKey]int{}, map[spot]*Layer{}
	x.pacing, x.armed, x.drained = map[*Wait]bool{}, map[*place]spot{}, map[*place]bool{}
	s.trace = trace{course: course{phase: first, outerTx: s.outerTx}, marks: s.marks & endedTx}
	for _, v := range x.variables {
		if v.place != nil {
			w.store(s, v.place, v.symbol)
		} else {
			s.registers.set(int32(v.register), v.symbol)
		}
	}
	x.entry, s.heapShared = s.heap, true
	return s
}

func (w *walker) observeLoop(f *frame, loop int32, entries []*state) {
	w.observe(watch{frame: f, loop: loop}, entries, func(s *state) {
		w.newRun(f).from(f.fn.Loops[loop].Header, s)
	})
}

// observeFunction observes a recursion, or the body of a loop over an iterator.
func (w *walker) observeFunction(f *frame, entry *state) {
	it := f.fn.Iterator
	if it == nil {
		w.observe(watch{frame: f, loop: ir.NoLoop, params: slices.Clone(entry.registers)}, []*state{entry}, func(s *state) { w.runToEnd(f, s) })
		return
	}
	// What the iterator yields, and when, is known only by its effects.
	var origins Origins
	if it.Effects.Has(known.Random) {
		origins |= FromRandom
	}
	if it.Unseen {
		origins |= FromForeign
	}
	for i := range f.fn.Params {
		element := unknownOf(f.fn.Instrs[i].Type, origins)
		if !element.typ.Numeric() && !it.Effects.Has(known.Waits) {
			element.origins |= FromItem | fromMessage
		}
		entry.registers.set(int32(i), element)
	}
	at := spot{f, 0}
	w.observe(watch{frame: f, loop: ir.NoLoop, policy: &Policy{}}, []*state{entry}, func(s *state) {
		w.repeatCalls(s, func(s *state) (again []*state) {
			start := s.clone()
			for _, r := range w.newRun(f).from(0, s) {
				if r.locals = start.clone(); r.value != trueValue {
					w.leave(r.state)
					continue
				}
				w.mayEnd(at, r.state, FromForeign)
				if it.Effects.Has(known.Waits) {
					w.wait(f.caller, r.state, unknownOf(ir.Duration, origins), true)
				} else if it.Unseen {
					r.marks |= MayWait
				}
				again = append(again, r.state)
			}
			return again
		})
	})
}

// repeatCalls runs an attempt, and a second one on each path that asks for it.
func (w *walker) repeatCalls(s *state, attempt func(*state) (again []*state)) {
	for _, s := range attempt(s) {
		if w.endLap(s, nil) {
			attempt(s)
		}
	}
}

// mayEnd adds a test that the walk cannot see, which may end the retry.
func (w *walker) mayEnd(at spot, s *state, why Origins) {
	leaving, test := s.fork(), &value{origins: why}
	w.decide(at, leaving, test, int(why))
	w.leave(leaving)
	w.decide(at, s, test, 0)
}

func (w *walker) runToEnd(f *frame, s *state) {
	for _, r := range w.newRun(f).from(0, s) {
		if path := w.leave(r.state); path != nil {
			path.ReturnsNil = returnsNil(f.fn, r.value.results())
		}
	}
}

// recurse ends a round at a call of the site's own function.
func (w *walker) recurse(c *call, s *state) {
	x, f := w.watch, w.watch.frame
	if s.phase != first {
		return
	}
	w.recursions = appendNew(w.recursions, w.trail(c.at).End())
	s.locals = locals{}
	w.bindParams(f, s, c)
	for i := range f.fn.Params {
		isKnown := func(v *variable) bool { return v.place == nil && v.register == ir.Ref(i) }
		if old := x.params.get(int32(i)); !old.equal(s.registers.get(int32(i))) && !slices.ContainsFunc(x.variables, isKnown) {
			x.addVariable(ir.Ref(i), nil, f.fn.Instrs[i].Type, old)
		}
	}
	if w.endLap(s, s.registers.get) {
		w.runToEnd(f, s)
	}
}

// endLap takes a state from the end of the first round into the second, noting
// what became of the variables. It reports whether there is anything to follow.
func (w *walker) endLap(s *state, register func(int32) *value) bool {
	x := w.watch
	if s.phase == second && s.opening != nil && !s.failed() {
		w.record(s).Again = true // success goes round, although the next round has no work
	}
	if s.phase != first || s.opening == nil && !s.failed() {
		return false
	}
	zip(x.entry, s.heap, func(id int32, _, now *value) {
		p := w.places[id]
		old := x.read[p]
		if old == nil || now == nil || now.equal(old) || p.born != before || p.key == contentKey || now.assumed {
			return
		}
		if !slices.ContainsFunc(x.variables, func(v *variable) bool { return v.place == p }) {
			x.addVariable(0, p, cmp.Or(old.typ, now.typ, typeOfConstant(old)), old)
		}
	})
	for _, v := range x.variables {
		var now *value
		if v.place != nil {
			now = s.held(v.place)
		} else {
			now = register(int32(v.register))
		}
		if now == nil || now.equal(v.symbol) || now.assumed && now.vars == v.bit {
			continue
		}
		v.origins |= now.origins
		v.vars |= now.vars
		switch {
		case now.kind == number:
			s.reset |= v.bit
			continue
		case now.counter == v && (v.step == 0 || v.step == now.num):
			v.step = now.num
		default:
			v.uneven = true
		}
		s.stepped |= v.bit
	}
	s.phase = second
	return true
}

func typeOfConstant(v *value) ir.Type {
	return map[kind]ir.Type{boolean: ir.Bool, number: ir.Int, text: ir.String}[v.kind]
}

// goesRound ends a path at the next attempt.
func (w *walker) goesRound(s *state, next *attempt) {
	path := w.record(s)
	path.Again = true
	if a := cmp.Or(s.attempt, s.opened); s.failed() && a.body != nil && a.body == next.body {
		path.Drained = true
	}
}

// leave ends a path that does not go round.
func (w *walker) leave(s *state) *Path {
	if s.phase != first && s.phase != second || s.opening == nil && !s.failed() {
		return nil
	}
	return w.record(s)
}

// abort ends a path in a panic or an exit. After a failure that is giving up;
// after a success it is an assertion, and no way for the site to end.
func (w *walker) abort(s *state) {
	if s.failed() {
		w.leave(s)
	}
}

// leaveLoop is leave for an edge out of the site's loop. It reports whether to
// go on, to see what the function makes of the failure.
func (w *walker) leaveLoop(s *state) bool {
	path := w.leave(s)
	if path == nil || !path.Failed || !slices.Contains(w.watch.frame.fn.Results, ir.Error) {
		return false
	}
	s.phase, s.left = after, path
	return true
}

// returned notes the results with which the site's function ends.
func (w *walker) returned(f *frame, s *state, values []*value) {
	s.left.ReturnsNil = !s.left.returnsError && returnsNil(f.fn, values)
	s.left.returnsError = !s.left.ReturnsNil
}

func returnsNil(fn *ir.Func, values []*value) bool {
	last := len(fn.Results) - 1
	return last >= 0 && fn.Results[last] == ir.Error && len(values) > last && values[last].kind == null && !values[last].assumed &&
		!slices.ContainsFunc(values, showsFailure)
}
