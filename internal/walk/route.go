package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// maxApproach is how many blocks before its goal a walk starts, so that the
// loops of a huge function do not each pay for all of it.
const maxApproach = 150

// start runs the outermost function of a route towards the goal.
func (w *walker) start(route []*ir.Func) {
	w.route = route
	w.approach(spot{}, &state{}, route[0], nil, nil)
}

// approach runs a function of the route as far as the next one, or the goal.
// Arguments that are not given are unknown.
func (w *walker) approach(caller spot, s *state, fn *ir.Func, args, captured []*value) {
	f := w.frameOf(caller, fn)
	f.depth = 0
	s.locals = locals{}
	for i := range fn.Params + fn.Free {
		t := fn.Instrs[i].Type
		var v *value
		switch {
		case i < len(args):
			v = args[i]
		case i >= fn.Params && i-fn.Params < len(captured):
			v = captured[i-fn.Params]
		default:
			if v = unknownOf(t, FromParam); i == 0 && fn.Parent == "" && fn.Symbol.Owner() != "" {
				v.origins |= fromReceiver
			}
			if t == ir.Tx && s.outerTx == nil {
				s.outerTx = w.arrived(spot{f, ir.Ref(i)})
			}
		}
		s.registers.set(int32(i), v)
	}

	if fn != w.goal.fn {
		f.stop = w.lastMention(fn, w.nextOnRoute(fn))
	} else {
		w.home, w.reached = f, true
		switch {
		case w.goal.call != noCall:
			f.stop = fn.Instrs[w.goal.call].Block
		case w.goal.loop != ir.NoLoop:
			f.stop = fn.Loops[w.goal.loop].Header
		default:
			w.observeFunction(f, s)
			return
		}
	}
	if f.stop == noStop {
		return
	}
	start := f.stop
	for start > 0 && f.stop-fn.Blocks[start].Idom <= maxApproach {
		start = fn.Blocks[start].Idom
	}
	if start == f.stop && start > 0 {
		// A loop is observed on arrival, so the walk must arrive.
		start = fn.Blocks[start].Idom
	}
	if ends := w.newRun(f).from(start, s); w.built != nil && f == w.home {
		w.observeClient(spot{f, w.goal.call}, ends)
	}
}

// doubtErrors lets a call on the way to the goal fail, as many a retry is reached
// only after a first attempt has.
func doubtErrors(results []result) []result {
	for i, r := range results {
		values := r.value.results()
		if last := len(values) - 1; last >= 0 && values[last].kind == null {
			results[i].value = resultOf(append(values[:last:last], unknownOf(ir.Error, 0)))
		}
	}
	return results
}

func (w *walker) nextOnRoute(fn *ir.Func) *ir.Func {
	if i := slices.Index(w.route, fn); i >= 0 && i+1 < len(w.route) {
		return w.route[i+1]
	}
	return nil
}

// lastMention returns the block in which a function hands on one of its
// literals: to a call if it does, or else by making it.
func (w *walker) lastMention(fn, literal *ir.Func) int32 {
	made := int32(noStop)
	for i := range fn.Instrs {
		in := &fn.Instrs[i]
		if in.IsCall() && fn.Passes(in, literal.Symbol) {
			return in.Block
		}
		if in.Op == ir.Closure && fn.Detail(in).Symbol == literal.Symbol {
			made = in.Block
		}
	}
	return made
}

// madeOnRoute enters a literal of the route that is stored, not called or passed.
func (w *walker) madeOnRoute(at spot, s *state, closure *value) bool {
	fn := at.frame.fn
	next := w.nextOnRoute(fn)
	if next == nil || at.frame.stop == noStop || next.Symbol != closure.name {
		return false
	}
	for i := range fn.Instrs {
		if in := &fn.Instrs[i]; in.IsCall() && fn.Passes(in, next.Symbol) {
			return false
		}
	}
	s.outerTx = nil
	w.enterLiteral(at, s, next, closure, nil)
	return true
}

// calledOnRoute enters a literal of the route that a call runs or is handed.
// It reports false if the call is to be followed as any other.
func (w *walker) calledOnRoute(c *call, s *state) bool {
	if s.phase != before || len(w.route) < 2 || c.at.frame.beneath {
		return false
	}
	flags := c.at.instruction().Flags
	onRoute := func(symbol known.Symbol) int {
		return slices.IndexFunc(w.route[1:], func(fn *ir.Func) bool { return fn.Symbol == symbol })
	}
	if i := onRoute(c.name); i >= 0 {
		args := c.args
		if flags&ir.Spawned != 0 {
			s.outerTx = nil
		} else if c.at.frame.stop != noStop {
			args = nil // it may be called again with others
		}
		w.enterLiteral(c.at, s, w.route[i+1], &value{parts: c.captured}, args)
		return true
	}
	for _, arg := range c.args {
		i := -1
		if arg.kind == function {
			i = onRoute(arg.name)
		}
		if i < 0 || c.body != nil && c.effects.Has(known.Transacts) {
			continue
		}
		if known.TxCallOf(c.name).Action == known.TxRun {
			w.open(c, s)
		}
		w.enterLiteral(c.at, s, w.route[i+1], arg, nil)
		return true
	}
	return false
}

func (w *walker) enterLiteral(at spot, s *state, fn *ir.Func, closure *value, args []*value) {
	// An iterator's body runs at once; another literal may run at any time.
	if fn.Iterator == nil {
		w.forgetCaptured(s, closure)
	}
	w.approach(at, s, fn, args, closure.parts)
}

// forgetCaptured makes unknown the captured variables that may be reassigned.
func (w *walker) forgetCaptured(s *state, closure *value) {
	for _, captured := range closure.parts {
		if p := captured.at; p != nil && p.reassigned {
			old := s.held(p)
			if old != nil && (old.kind == function || old.typ == ir.Context || old.typ == ir.Tx) {
				continue
			}
			v := &value{origins: FromShared}
			if old != nil {
				v.typ, v.origins, v.text = old.typ, v.origins|old.origins, old.text
			}
			w.store(s, p, v)
		}
	}
}
