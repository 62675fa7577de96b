package walk

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

func (w *walker) record(s *state) *Path {
	a := s.opened
	if s.failed() {
		a = s.attempt
	}
	path := &Path{
		Operation: a.op, Failed: s.failed(), Statuses: s.statuses, Singled: s.singled & s.statuses,
		Named: cmp.Or(s.named, s.errorType), Excluded: s.denied, Refused: s.refused, Cancelled: s.cancelled,
		Requeued: s.requeued, Input: a.origins, NewInput: a.vars&(s.stepped|s.reset) != 0, Request: a.request,
		Marks: s.marks, Waits: s.waits, Inner: s.inner, Tx: cmp.Or(s.outerTx, s.heldTx),
		decisions: s.decisions, stepped: s.stepped, reset: s.reset,
	}
	if a.vars != 0 && !path.NewInput && !a.origins.Has(fromMessage) && len(s.waits) > 0 {
		path.Input &^= FromItem // it waits, and comes back to the same index
	}
	if s.statuses != 0 {
		path.Responder = s.subject
		if s.attempt != nil {
			path.Request = s.attempt.request
		}
	}
	w.watch.paths = append(w.watch.paths, path)
	return path
}

// innerRetry notes that something inside the operation repeats its failure.
func (w *walker) innerRetry(s *state, at spot, r Repeater) {
	x := w.watch
	layer, ok := x.layers[at]
	if !ok {
		if r.Policy != nil || w.retries(r) {
			layer = &Layer{Repeater: r, Trail: w.trail(at), frame: at.frame}
			if r.Policy != nil {
				layer.Calls = []Step{{at.frame.fn, at.instr}}
			}
			for step := at.frame; step != x.frame && step.caller.frame != nil; step = step.caller.frame {
				layer.Calls = append(layer.Calls, Step{step.caller.frame.fn, step.caller.instr})
			}
		}
		x.layers[at] = layer
	}
	if layer != nil && (s.inner == nil || layer.frame.depth <= s.inner.frame.depth) {
		s.inner = layer // the outermost
	}
}

func (w *walker) conclude(entry *state) *Observation {
	x := w.watch
	for _, wait := range x.waits {
		w.completeWait(wait)
	}
	for _, path := range x.paths {
		if path.Again {
			w.findGates(path)
		}
		x.completePath(path)
	}
	o := &Observation{
		Repeater: Repeater{Func: x.frame.fn, Loop: x.loop},
		Paths:    x.paths, Spawns: w.spawns, Recursions: w.recursions,
	}
	if x.policy != nil && x.policy.Library != "" {
		o.Repeater = Repeater{Policy: x.policy, Loop: ir.NoLoop}
	}
	for f := x.frame; f != w.home && f.caller.frame != nil; f = f.caller.frame {
		o.Calls = append(o.Calls, Step{f.caller.frame.fn, f.caller.instr})
	}
	slices.Reverse(o.Calls)
	if x.policy != nil && x.policy.Library != "" {
		o.Calls = append(o.Calls, Step{x.frame.fn, x.call})
	}
	for _, b := range entry.registers {
		v := b.value
		if v.at != nil && v.at.fresh && v.at.parent == nil { // a captured variable
			v = cmp.Or(entry.held(v.at), v)
		}
		o.HasContext = o.HasContext || v.typ == ir.Context && v.origins != 0
	}
	for i := range x.frame.fn.Params {
		o.HasContext = o.HasContext || x.frame.fn.Instrs[i].Type == ir.Context
	}
	return o
}

func (x *watch) completePath(p *Path) {
	for i, d := range x.decisions {
		if p.decisions.has(i) {
			p.Tested |= d.origins
		}
	}
	for _, v := range x.variables {
		if v.step != 0 {
			p.Steps = p.Steps || p.stepped&v.bit != 0
			p.Resets = p.Resets || p.reset&v.bit != 0
		}
	}
}

// completeWait adds what the variables behind a delay turned out to hold.
func (w *walker) completeWait(wait *Wait) {
	x := w.watch
	vars := wait.delay.vars
	for range x.variables {
		for _, v := range x.variables {
			if vars&v.bit != 0 {
				vars |= v.vars
				wait.Origins |= v.origins &^ dictated // a path that is dictated to shows it
				wait.Varies = wait.Varies || v.step != 0 || v.uneven
			}
		}
	}
	wait.Grows = wait.Origins.Has(fromGrowth)
	x.growth.describe(wait, x.variables, vars)
	wait.Incidental = x.pacing[wait] && w.insideOperation(wait.at)
	for _, layer := range x.layers {
		if layer != nil && layer.Repeater.Policy == nil && wait.at.inLoop(layer.frame, layer.Repeater.Loop) {
			wait.Incidental = true
		}
	}
}

// insideOperation reports whether a spot lies beneath a call of the site that
// also holds an operation.
func (w *walker) insideOperation(at spot) bool {
	call, ok := at.within(w.watch.frame)
	return ok && len(w.watch.failing[call]) > 0
}
