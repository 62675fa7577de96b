package walk

import (
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A timer is what the walk knows of a time.Timer or time.Ticker. Its delay is
// under delayKey.
type timer struct {
	ticker bool
	made   spot
}

func (w *walker) newTimer(c *call, s *state, role known.Role) *value {
	p := w.allocate(s, c.at, "")
	p.timer = &timer{ticker: role == known.Tick || role == known.NewTicker, made: c.at}
	w.set(s, p, delayKey, c.args[0])
	channel := pointerTo(p, ir.TimeChan)
	if role == known.After || role == known.Tick {
		return channel
	}
	w.set(s, p, "C", channel)
	return pointerTo(p, ir.Pointer)
}

func (w *walker) resetTimer(c *call, s *state) *value {
	p := w.target(c.args[0])
	if p.timer == nil {
		p.timer = &timer{ticker: c.name.Owner() == "Ticker", made: c.at}
	}
	w.set(s, p, "C", pointerTo(p, ir.TimeChan))
	w.set(s, p, delayKey, c.args[1])
	if s.phase != before {
		w.set(s, p, armedKey, &value{kind: present, num: float64(c.at.instr)})
		w.watch.armed[p] = c.at
	}
	return unknownOf(ir.Bool, 0)
}

// A source is what a receive waits for.
type source uint8

const (
	message  source = iota // a value or a signal from another goroutine
	never                  // a context that cannot end
	ending                 // a context
	deadline               // a timer that was started before the site
	pause                  // a timer that was started in this round, or a ticker
)

func (w *walker) sourceOf(s *state, channel *value, t ir.Type) source {
	switch {
	case channel.kind == null, channel.typ == ir.Context && channel.origins == 0:
		return never
	case channel.typ == ir.Context:
		return ending
	case t != ir.TimeChan:
		return message
	}
	p := channel.at
	if p != nil && p.timer != nil && p.born == before && !p.timer.ticker && s.entry(channel, armedKey) == nil {
		return deadline
	}
	return pause
}

func (w *walker) receive(at spot, s *state, channel *value) []result {
	in := at.instruction()
	t := at.frame.fn.TypeOf(in.Args[0])
	if s.repliesWithError(in.Type) {
		return w.awaitReply(at, s)
	}
	if s.phase != before && at.frame == w.watch.frame {
		w.watch.drained[w.target(channel)] = true
	}
	v := w.received(at, s, in.Type)
	switch w.sourceOf(s, channel, t) {
	case never:
		if channel.kind == null {
			return nil
		}
	case ending:
		// What follows is the end of the program, not of the attempt.
	case pause:
		w.waitFor(at, s, channel, false)
	default:
		s.marks |= MayWait
	}
	if in.Flags&ir.CommaOK == 0 {
		return only(s, v)
	}
	if t == ir.TimeChan && !channel.origins.Has(FromForeign) { // a library may close its own
		return only(s, tupleOf(v, trueValue))
	}
	return only(s, tupleOf(v, unknownOf(ir.Bool, FromStop)))
}

// received returns a value from a channel. In the site's own function it is the
// next item to work on; in a callee, the reply to a request.
func (w *walker) received(at spot, s *state, t ir.Type) *value {
	v := &value{typ: t, origins: FromShared, born: s.phase}
	switch {
	case s.phase == before:
	case at.frame == w.watch.frame:
		v.origins |= FromItem | fromMessage
	default:
		v.origins |= FromData | FromChoice
	}
	return v
}

func (w *walker) send(s *state, channel, v *value) {
	if s.phase == before {
		return
	}
	s.marks |= MayWait
	sent := w.describe(s, ir.Void, v)
	if s.failed() && sent.origins.Has(FromItem) && w.watch.drained[w.target(channel)] {
		s.requeued = true
	}
}

// choose forks on the cases of a select.
func (w *walker) choose(at spot, s *state) []result {
	in, fn := at.instruction(), at.frame.fn
	elems := fn.Detail(in).Types
	args := w.operands(at.frame, s, in.Args)
	sources := make([]source, len(elems))
	slot := make([]int, len(elems)) // of each receive among the components
	components := []*value{nil, unknownOf(ir.Bool, FromStop)}
	// In a callee, beside a case that hands over a value, a timer is a time limit
	// and not a pause.
	exchanges := false
	for i := range elems {
		receives := in.Args[2*i] == in.Args[2*i+1]
		if receives {
			sources[i] = w.sourceOf(s, args[2*i], fn.TypeOf(in.Args[2*i]))
			slot[i] = len(components)
			components = append(components, w.received(at, s, elems[i]))
		}
		exchanges = exchanges || sources[i] == message && (!receives || elems[i] != ir.Void)
	}

	var results []result
	take := func(index int, why Origins) *state {
		t := s.fork()
		w.decide(at, t, &value{origins: why}, index)
		parts := append([]*value{numberValue(float64(index))}, components[1:]...)
		results = append(results, result{t, tupleOf(parts...)})
		return t
	}
	blocking := in.Flags&ir.Blocking != 0
	for i, src := range sources {
		channel := args[2*i]
		switch src {
		case message:
			t := take(i, FromStop)
			if in.Args[2*i] != in.Args[2*i+1] {
				w.send(t, channel, args[2*i+1])
			} else if elems[i] != ir.Void && s.phase != before {
				w.watch.drained[w.target(channel)] = true
			}
			if in.Args[2*i] == in.Args[2*i+1] && t.repliesWithError(elems[i]) {
				taken := results[len(results)-1].value
				results = results[:len(results)-1]
				for _, r := range w.awaitReply(at, t) {
					parts := slices.Clone(taken.parts)
					parts[slot[i]] = r.value
					results = append(results, result{r.state, tupleOf(parts...)})
				}
				continue
			}
			if blocking {
				t.marks |= MayWait
			}
			if blocking && s.phase != before && at.frame == w.watch.frame {
				t.marks |= Signalled
			}
		case ending:
			take(i, channel.origins).cancelled = s.phase != before
		case deadline:
			take(i, FromClock)
		case pause:
			why := FromRenewed
			if channel.at == nil || channel.at.timer == nil || channel.at.timer.ticker {
				why = FromClock // it may be a deadline that the caller started
			}
			if t := take(i, why); blocking && (!exchanges || s.phase != before && at.frame == w.watch.frame) {
				w.waitFor(at, t, channel, len(sources) > 1)
			} else {
				t.marks |= MayWait
			}
		}
	}
	if !blocking {
		take(-1, FromRenewed)
	}
	return results
}

// waitFor records a receive from a timer. It stands where the delay was given.
func (w *walker) waitFor(at spot, s *state, channel *value, interruptible bool) {
	if s.phase == before || s.phase == after {
		return
	}
	delay := s.entry(channel, delayKey)
	if delay == nil || channel.at.timer == nil {
		w.wait(at, s, derive(ir.Duration, channel).with(FromForeign, 0), interruptible).Ticker = true
		return
	}
	started := channel.at.timer.made
	if s.entry(channel, armedKey) != nil {
		started = w.watch.armed[channel.at]
	}
	wait := w.wait(at, s, delay, interruptible)
	wait.Ticker, wait.Timer = channel.at.timer.ticker, w.trail(started)
}

type waitKey struct {
	at       spot
	constant bool
	delay    float64
	origins  Origins
	vars     varSet
}

func (w *walker) wait(at spot, s *state, delay *value, interruptible bool) *Wait {
	if s.phase == before || s.phase == after || delay.kind == number && delay.num <= 0 {
		return &Wait{}
	}
	if s.marks.Has(clamped) {
		delay = delay.with(FromData, 0)
	}
	key := waitKey{at: at, constant: delay.kind == number, origins: delay.origins, vars: delay.vars}
	if key.constant {
		key.delay = delay.num
	}
	wait := w.watch.waits[key]
	if wait == nil {
		wait = &Wait{
			Trail: w.trail(at), Constant: key.constant, Delay: time.Duration(key.delay), Origins: delay.origins,
			Interruptible: interruptible, at: at, delay: delay,
		}
		w.watch.waits[key] = wait
	}
	// A pause that a callee makes before every call is not the retry's.
	if s.phase == first && !s.failed() && at.frame != w.watch.frame && delay.vars == 0 {
		w.watch.pacing[wait] = true
	}
	s.waits = appendNew(s.waits, wait)
	if s.failed() && s.ownTx != nil {
		s.heldTx = s.ownTx
	}
	return wait
}
