package walk

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A result is a state with the value that a call or an instruction yields in it.
type result struct {
	*state
	value *value
}

func only(s *state, v *value) []result { return []result{{s, v}} }

// A run executes the blocks of one frame in order, merging the states that
// wait at each before it goes on.
type run struct {
	*walker
	frame   *frame
	fn      *ir.Func
	queue   []arrival // by rank
	returns []*state  // each with its result in returnRegister
}

// An arrival is the states that wait at a block.
type arrival struct {
	// rank is twice the block's number, except that a back edge ranks just
	// after the last block of its loop.
	rank   int32
	block  int32
	states []*state
}

const returnRegister = -1

func (w *walker) newRun(f *frame) *run { return &run{walker: w, frame: f, fn: f.fn} }

// from runs the function from a block, and returns the states that return.
func (r *run) from(block int32, s *state) []result {
	r.enqueue(2*block, block, s)
	return r.drain()
}

func (r *run) drain() []result {
	for len(r.queue) > 0 && !r.spent() {
		next := r.queue[0]
		r.queue = r.queue[1:]
		if loop := r.headerOf(next.block); loop != ir.NoLoop && r.observesHere(loop, next.states[0]) {
			r.observeLoop(r.frame, loop, next.states)
			continue
		}
		r.execute(next.block, next.states)
	}
	results := make([]result, len(r.returns))
	for i, s := range r.returns {
		results[i] = result{s, s.registers.get(returnRegister)}
	}
	return results
}

func (r *run) enqueue(rank, block int32, s *state) {
	i, found := slices.BinarySearchFunc(r.queue, arrival{rank: rank, block: block}, func(a, b arrival) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.block, a.block))
	})
	if !found {
		r.queue = slices.Insert(r.queue, i, arrival{rank: rank, block: block})
	}
	r.queue[i].states = r.gather(r.queue[i].states, s)
}

// gather is absorb, at a price in steps.
func (w *walker) gather(states []*state, s *state) []*state {
	w.steps += len(states) / 4
	if s.phase == before {
		return absorb(states, s, 2)
	}
	return absorb(states, s, softLimit)
}

// headerOf returns the loop that a block is the header of.
func (r *run) headerOf(block int32) int32 {
	if loop := r.fn.Blocks[block].Loop; loop != ir.NoLoop && r.fn.Loops[loop].Header == block {
		return loop
	}
	return ir.NoLoop
}

func (r *run) observesHere(loop int32, s *state) bool {
	switch {
	case s.phase != before:
		return false
	case r.frame.beneath:
		return r.fn.Loops[loop].Candidate && r.retries(Repeater{Func: r.fn, Loop: loop})
	}
	return r.frame == r.home && loop == r.goal.loop
}

func (r *run) execute(block int32, states []*state) {
	b := &r.fn.Blocks[block]
	for i := b.Start; i < b.End-1 && len(states) > 0; i++ {
		if r.fn.Instrs[i].Op == ir.Phi {
			continue
		}
		at := spot{r.frame, i}
		r.steps += len(states)
		// Most instructions have one result, so the list is reused.
		next, forked := states[:0], false
		for j, s := range states {
			v, results := r.step(at, s)
			if v != nil {
				s.registers.set(int32(i), v)
				next = append(next, s)
				continue
			}
			if !forked && len(results) > 1 {
				next, forked = append(make([]*state, 0, len(states)-j+len(results)), next...), true
			}
			for _, res := range results {
				res.registers.set(int32(i), res.value)
				next = append(next, res.state)
			}
		}
		if r.spent() {
			return
		}
		if states = next; forked && len(states) > hardLimit {
			states = nil
			for _, s := range next {
				states = r.gather(states, s)
			}
		}
	}
	for _, s := range states {
		r.steps++
		r.finish(spot{r.frame, b.End - 1}, b, s)
	}
}

// finish executes the last instruction of a block.
func (r *run) finish(at spot, b *ir.Block, s *state) {
	in := at.instruction()
	switch in.Op {
	case ir.Jump:
		r.follow(in.Block, b.Succs[0], s)
	case ir.If:
		cond := r.operand(at.frame, s, in.Args[0])
		truth, certain := cond.truth()
		if loop := r.headerOf(in.Block); loop != ir.NoLoop && len(s.laps) > 0 && s.laps[len(s.laps)-1].loop == loop {
			s.laps[len(s.laps)-1].exact = certain
		}
		switch {
		case !certain:
			other := s.fork()
			r.assume(at, s, cond, true)
			r.assume(at, other, cond, false)
			r.follow(in.Block, b.Succs[0], s)
			r.follow(in.Block, b.Succs[1], other)
		case truth:
			r.follow(in.Block, b.Succs[0], s)
		default:
			r.follow(in.Block, b.Succs[1], s)
		}
	case ir.Return:
		values := r.operands(at.frame, s, in.Args)
		if s.phase == after {
			r.returned(r.frame, s, values)
			return
		}
		s.locals = locals{registers: bindings{{returnRegister, resultOf(values)}}}
		r.returns = r.gather(r.returns, s)
	case ir.Panic:
		r.abort(s)
	}
}

// follow moves a state along an edge.
func (r *run) follow(from, to int32, s *state) {
	if s.phase == before && r.frame.stop != noStop && to > r.frame.stop {
		return
	}
	loop, rank := r.headerOf(to), 2*to
	back := to <= from
	watched := s.phase != before && r.watch.frame == r.frame && r.watch.loop != ir.NoLoop
	switch {
	case s.phase == after:
		if back || to > r.fn.Loops[r.watch.loop].Last+maxApproach {
			return
		}
	case watched && !r.fn.Contains(r.watch.loop, to):
		if !r.leaveLoop(s) || back {
			return
		}
	case back && (loop == ir.NoLoop || !r.fn.Contains(loop, from)):
		return // a goto into the middle of a loop
	}

	r.bindPhis(from, to, s)
	switch {
	case loop == ir.NoLoop || s.phase == after:
	case !back:
		r.enterLoop(loop, s)
	case watched && loop == r.watch.loop:
		if !r.endLap(s, s.registers.get) {
			return
		}
	case !r.repeatLoop(loop, s):
		return
	}
	if back {
		rank = 2*r.fn.Loops[loop].Last + 1
	}
	r.dropDead(to, s)
	r.enqueue(rank, to, s)
}

// phis returns the range of the phi instructions of a block.
func phis(fn *ir.Func, block int32) (start, end ir.Ref) {
	start = fn.Blocks[block].Start
	for end = start; fn.Instrs[end].Op == ir.Phi; {
		end++
	}
	return start, end
}

func (r *run) bindPhis(from, to int32, s *state) {
	start, end := phis(r.fn, to)
	if start == end {
		return
	}
	edge := slices.Index(r.fn.Blocks[to].Preds, from)
	values := make([]*value, end-start)
	for i := range values {
		values[i] = r.operand(r.frame, s, r.fn.Instrs[start+ir.Ref(i)].Args[edge])
	}
	for i, v := range values {
		s.registers.set(int32(start)+int32(i), v)
	}
}

// dropDead forgets what cannot be used from a block on, so that it keeps no
// states apart.
func (r *run) dropDead(block int32, s *state) {
	_, end := phis(r.fn, block)
	s.registers = slices.DeleteFunc(s.registers, func(b binding) bool {
		return b.id >= int32(end) || r.fn.Instrs[b.id].LastUse < block
	})
	for len(s.laps) > 0 && !r.fn.Contains(s.laps[len(s.laps)-1].loop, block) {
		s.laps = s.laps[:len(s.laps)-1]
	}
}

func (r *run) enterLoop(loop int32, s *state) {
	s.heapShared = true
	entered := lap{loop: loop, operations: s.operations, heap: s.heap}
	// The goal may be reached in any round of the loops around it.
	if s.phase == before && r.frame.stop != noStop && r.fn.Contains(loop, r.frame.stop) && !r.observesHere(loop, s) {
		entered.widened = true
		r.widenPhis(loop, s)
	}
	s.laps = append(s.laps, entered)
}

// maxUnroll is the longest table that a loop is run over element by element.
const maxUnroll = 40

// repeatLoop takes a state round an inner loop, and reports whether it is worth
// following. A loop over a table is run as it is; any other is run once as it
// is and once more for all its later rounds.
func (r *run) repeatLoop(loop int32, s *state) bool {
	i := slices.IndexFunc(s.laps, func(l lap) bool { return l.loop == loop })
	if i < 0 || s.laps[i].widened {
		return false
	}
	l := &s.laps[i]
	l.rounds++
	if l.exact && l.rounds < maxUnroll && l.operations == s.operations && !r.fn.Loops[loop].Candidate {
		return true
	}
	l.widened = true
	r.widenPhis(loop, s)
	s.heapShared = true
	zip(l.heap, s.heap, func(id int32, old, now *value) {
		if now != nil && now != old && now.kind == number {
			s.ownHeap().set(id, derive(now.typ, now))
		}
	})
	if s.phase == first && s.failed() && s.subject.at.inLoop(r.frame, loop) && r.fn.Loops[loop].Candidate {
		r.innerRetry(s, spot{r.frame, r.fn.Blocks[r.fn.Loops[loop].Header].End - 1}, Repeater{Func: r.fn, Loop: loop})
	} else if s.phase != before && !s.failed() && r.fn.Effects.Has(known.Consumes) && r.fn.Loops[loop].Endless {
		s.marks |= Consumed
	}
	return true
}

func (r *run) widenPhis(loop int32, s *state) {
	start, end := phis(r.fn, r.fn.Loops[loop].Header)
	for i := start; i < end; i++ {
		t, v := r.fn.Instrs[i].Type, s.registers.get(int32(i))
		if v != nil && (t.Numeric() || s.phase == before && (t.Scalar() || v.kind == null)) {
			widened := derive(t, v)
			widened.text = v.text
			s.registers.set(int32(i), widened)
		}
	}
}

func (w *walker) operand(f *frame, s *state, ref ir.Ref) *value {
	if ref < 0 {
		if f.consts[^ref] == nil {
			f.consts[^ref] = w.constant(&f.fn.Consts[^ref])
		}
		return f.consts[^ref]
	}
	v := s.registers.get(int32(ref))
	if v == nil { // computed before the point where the walk started
		v = unknownOf(f.fn.Instrs[ref].Type, FromShared|FromBlur)
		s.registers.set(int32(ref), v)
	}
	return v
}

func (w *walker) operands(f *frame, s *state, refs []ir.Ref) []*value {
	values := make([]*value, len(refs))
	for i, ref := range refs {
		values[i] = w.operand(f, s, ref)
	}
	return values
}

func (m *Machine) constant(c *ir.Const) *value {
	switch {
	case c.Kind == ir.Function:
		return &value{kind: function, name: c.Symbol, detail: &ir.Detail{Effects: c.Effects}}
	case c.Kind == ir.Global:
		p := m.global(c.Symbol)
		p.field = &ir.Detail{Symbol: c.Symbol, Effects: c.Effects}
		return pointerTo(p, ir.Pointer)
	case c.Kind == ir.Zero:
		return zeroOf(c.Type)
	case c.Type == ir.Bool:
		return boolValue(c.Num != 0)
	case c.Type == ir.String:
		return &value{kind: text, text: c.Text, name: c.Symbol}
	}
	return &value{kind: number, typ: c.Type, num: c.Num, name: c.Symbol, isCode: c.IsError}
}
