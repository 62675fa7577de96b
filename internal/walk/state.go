package walk

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
)

// A binding gives a value to a register or a place.
type binding struct {
	id    int32
	value *value
}

// bindings are sorted by id. New ids are nearly always the highest.
type bindings []binding

func (b bindings) find(id int32) (int, bool) {
	if n := len(b); n == 0 || b[n-1].id < id {
		return n, false
	}
	return slices.BinarySearchFunc(b, id, func(x binding, id int32) int { return cmp.Compare(x.id, id) })
}

func (b bindings) get(id int32) *value {
	if i, ok := b.find(id); ok {
		return b[i].value
	}
	return nil
}

func (b *bindings) set(id int32, v *value) {
	if i, ok := b.find(id); ok {
		(*b)[i].value = v
	} else {
		*b = slices.Insert(*b, i, binding{id, v})
	}
}

// A phase is how far a path has come.
type phase uint8

const (
	before phase = iota // on the way to the site
	first               // in an attempt, up to the end of the loop's body
	second              // from the top of the loop to the next attempt
	after               // from the site to the end of its function
)

// A course is what sets a path apart: paths on different courses never merge.
type course struct {
	phase phase
	// opening is the first operation of the attempt.
	opening *Operation
	// subject is the operation that failed, or whose response is being examined.
	subject  *Operation
	statuses known.Statuses // those that its response may have; 0 for an error
	// errorType and named are what tests have established about the error.
	errorType, named known.Failure
	method           string

	refused   bool // the program made an error of its own
	cancelled bool
	requeued  bool
	inner     *Layer
	// outerTx was opened outside the attempt, ownTx inside it.
	outerTx, ownTx *Transaction
}

// failed reports whether the subject has failed.
func (c *course) failed() bool { return c.subject != nil && !c.statuses.Has(200) }

// A trace is what has happened on a path, or on any of those merged into it.
type trace struct {
	course
	marks     Marks
	waits     []*Wait
	decisions bitset
	denied    []string       // the errors that the failure is known not to be
	singled   known.Statuses // the statuses that were compared for equality
	attempt   *attempt       // what the subject was given
	opened    *attempt       // what the opening operation was given
	began     *attempt       // the same, kept after a failure
	latest    *attempt       // the last operation that succeeded
	heldTx    *Transaction   // an attempt's own, open during a wait or at the next
	// stepped variables moved on from their value; reset ones forgot it.
	stepped, reset varSet
	operations     int
	// delegated is what a goroutine of the attempt was given, until it replies.
	delegated *value
	// resumed is set once the next round has begun its work.
	resumed bool
	left    *Path // the path that this one is the aftermath of
}

// locals is the part of a state that belongs to the running function.
type locals struct {
	registers bindings
	defers    []*call
	laps      []lap
}

// A lap counts the rounds of an inner loop.
type lap struct {
	loop       int32
	rounds     int
	exact      bool // its condition was decided in this round
	widened    bool
	operations int
	heap       bindings // at entry
}

// A state is one point of a path.
type state struct {
	locals
	trace
	heap bindings
	// heapShared is set while another state may refer to the same heap.
	heapShared bool
}

func (l locals) clone() locals {
	return locals{slices.Clone(l.registers), slices.Clip(l.defers), slices.Clone(l.laps)}
}

func (s *state) fork() *state {
	s.heapShared = true
	c := *s
	c.locals = s.clone()
	return &c
}

func (s *state) ownHeap() *bindings {
	if s.heapShared {
		s.heap, s.heapShared = append(make(bindings, 0, len(s.heap)+4), s.heap...), false
	}
	return &s.heap
}

// Paths on one course are kept apart while they differ in a way that matters,
// but only up to these numbers, which keep the walk polynomial.
const (
	softLimit = 3
	hardLimit = 8
)

// absorb adds s to a set of states at one point, merging it if it can.
func absorb(states []*state, s *state, softLimit int) []*state {
	var closest *state
	least, peers := hard+1, 0
	for _, t := range states {
		if t.course != s.course || t.left != s.left {
			continue
		}
		peers++
		if c := t.conflictWith(s); c < least {
			closest, least = t, c
		}
	}
	if least == harmless || least == soft && peers >= softLimit || peers >= hardLimit {
		closest.merge(s)
		return states
	}
	return append(states, s)
}

func (s *state) conflictWith(t *state) conflict {
	worst := harmless
	if len(s.defers) != len(t.defers) {
		worst = soft
	}
	compare := func(_ int32, a, b *value) {
		switch {
		case worst == hard:
		case a != nil && b != nil:
			worst = max(worst, a.conflictWith(b))
		case cmp.Or(a, b).kind == boolean && !cmp.Or(a, b).assumed:
			worst = soft
		}
	}
	zip(s.registers, t.registers, compare)
	zip(s.heap, t.heap, compare)
	return worst
}

// zip visits every id of two sets of bindings, with nil where one lacks it.
func zip(a, b bindings, visit func(id int32, a, b *value)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].id < b[0].id:
			visit(a[0].id, a[0].value, nil)
			a = a[1:]
		case len(a) == 0 || b[0].id < a[0].id:
			visit(b[0].id, nil, b[0].value)
			b = b[1:]
		default:
			visit(a[0].id, a[0].value, b[0].value)
			a, b = a[1:], b[1:]
		}
	}
}

func joinBindings(a, b bindings) bindings {
	joined := make(bindings, 0, max(len(a), len(b)))
	zip(a, b, func(id int32, x, y *value) {
		v := cmp.Or(x, y)
		switch {
		case x != nil && y != nil:
			v = join(x, y)
		case v.kind == boolean || v.kind == number || v.kind == null || v.counter != nil:
			// The other path left the place as it was.
			v = derive(v.typ, v).with(FromShared, 0)
		}
		joined = append(joined, binding{id, v})
	})
	return joined
}

func (s *state) merge(t *state) {
	s.registers = joinBindings(s.registers, t.registers)
	if len(s.heap) != len(t.heap) || len(s.heap) > 0 && &s.heap[0] != &t.heap[0] {
		s.heap, s.heapShared = joinBindings(s.heap, t.heap), false
	}
	if len(t.defers) > len(s.defers) {
		s.defers = t.defers
	}
	s.marks |= t.marks
	s.singled |= t.singled
	s.stepped |= t.stepped
	s.reset |= t.reset
	s.decisions = s.decisions.union(t.decisions)
	s.operations = max(s.operations, t.operations)
	s.heldTx = cmp.Or(s.heldTx, t.heldTx)
	s.attempt, s.opened = s.attempt.join(t.attempt), s.opened.join(t.opened)
	for _, wait := range t.waits {
		s.waits = appendNew(s.waits, wait)
	}
	if !slices.Equal(s.denied, t.denied) {
		s.denied = slices.DeleteFunc(slices.Clone(s.denied), func(name string) bool { return !slices.Contains(t.denied, name) })
	}
}

// appendNew adds to a set whose storage may be shared.
func appendNew[T comparable](set []T, x T) []T {
	if slices.Contains(set, x) {
		return set
	}
	return append(slices.Clip(set), x)
}

// A bitset is an immutable set of small integers.
type bitset []uint64

func (b bitset) has(i int) bool { return i/64 < len(b) && b[i/64]&(1<<(i%64)) != 0 }

func (b bitset) with(i int) bitset {
	if b.has(i) {
		return b
	}
	c := make(bitset, max(len(b), i/64+1))
	copy(c, b)
	c[i/64] |= 1 << (i % 64)
	return c
}

func (b bitset) union(c bitset) bitset {
	if len(b) < len(c) {
		b, c = c, b
	}
	if len(c) == 0 || slices.Equal(b, c) {
		return b
	}
	u := slices.Clone(b)
	for i, word := range c {
		u[i] |= word
	}
	return u
}
