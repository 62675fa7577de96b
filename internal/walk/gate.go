package walk

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A decision is one way that a branch on an unknown condition went.
type decision struct {
	decisionKey
	test *test
}

type decisionKey struct {
	at      spot
	choice  int
	origins Origins
	vars    varSet
	phase   phase
}

// decide records a decision, if it could be what ends the retry.
func (w *walker) decide(at spot, s *state, cond *value, choice int) {
	if s.phase != first && s.phase != second || s.opening == nil && !s.failed() {
		return
	}
	// Within an operation that has not failed, only a limit can matter.
	within := at.frame != w.watch.frame && (!s.failed() || s.phase == second)
	if within && cond.vars == 0 && !cond.origins.Has(FromClock|FromStop|FromData|FromFailure) && at.frame.depth > 2 {
		return
	}
	key := decisionKey{at, choice, cond.origins, cond.vars, s.phase}
	i, ok := w.watch.decided[key]
	if !ok {
		i = len(w.watch.decisions)
		w.watch.decided[key] = i
		w.watch.decisions = append(w.watch.decisions, decision{key, cond.test})
	}
	s.decisions = s.decisions.with(i)
}

// sameOutcome reports whether q follows the same outcome of the operation as p,
// as far as q's own tests have told it.
func (p *Path) sameOutcome(q *Path) bool {
	if p.Failed != q.Failed || p.Failed && p.Operation != q.Operation {
		// Before its status is tested, a response may still turn out either way.
		return p.Failed && p.Operation == q.Responder && p.Statuses&q.Statuses != 0 && !q.Again
	}
	if p.Statuses != 0 && q.Statuses != 0 && p.Statuses&q.Statuses == 0 {
		return false
	}
	return p.Named == q.Named || !q.Again && q.Named.Name == "" && !slices.Contains(q.Excluded, p.Named.Name)
}

// findGates finds the branches on a path where the other way always leaves.
func (w *walker) findGates(p *Path) {
	x := w.watch
	type branch struct {
		at     spot
		phase  phase
		choice int
	}
	var again, leaves bitset
	for _, q := range x.paths {
		switch {
		case !p.sameOutcome(q):
		case q.Again:
			again = again.union(q.decisions)
		default:
			leaves = leaves.union(q.decisions)
		}
	}
	passed, goesRound := map[branch]bool{}, map[branch]bool{}
	for i, d := range x.decisions {
		if p.decisions.has(i) {
			passed[branch{at: d.at, phase: d.phase}] = true
		}
		if again.has(i) {
			goesRound[branch{d.at, d.phase, d.choice}] = true
		}
	}
	for i, d := range x.decisions {
		if !leaves.has(i) || !passed[branch{at: d.at, phase: d.phase}] || goesRound[branch{d.at, d.phase, d.choice}] {
			continue
		}
		gate := w.gateOf(p, d)
		p.Gates = append(p.Gates, gate)
		for _, q := range x.paths {
			if !q.Again && q.decisions.has(i) && p.sameOutcome(q) && (q.Exit == nil || !q.Exit.Counts) {
				q.Exit = gate
			}
		}
	}
}

func (w *walker) gateOf(p *Path, d decision) *Gate {
	g := &Gate{Trail: w.trail(d.at), Origins: d.origins, Counts: d.vars != 0}
	if d.origins == fromCap {
		return &Gate{Trail: g.Trail, Counts: true, Advances: true, Counter: true, Attempts: w.watch.attempts}
	}
	t, exits := d.test, d.choice == 1
	for t != nil && t.y.kind == boolean { // a negation
		t, exits = t.x.test, exits == (t.y.num != 0)
	}
	if t != nil {
		g.Ordered = token.Token(t.op) != token.EQL
	}
	for _, v := range w.watch.variables {
		if d.vars&v.bit == 0 {
			continue
		}
		g.Counter = g.Counter || v.step != 0
		if p.stepped&v.bit == 0 {
			continue
		}
		g.Advances = true
		if v.symbol.typ == ir.Bool && v.initial.kind == boolean || v.symbol.typ == ir.Bool && v.initial.origins == FromParam {
			g.Attempts = 2
		} else if t != nil && !v.uneven && v.initial.kind == number && p.reset&v.bit == 0 {
			g.Attempts = v.attempts(t, exits)
		}
	}
	return g
}

// maxCounted is the largest cap that is worked out.
const maxCounted = 100_000

// attempts returns the number of the attempt after which a test of the variable
// against a constant first says to leave, or 0 if that cannot be told.
func (v *variable) attempts(t *test, exits bool) int {
	if withConstant := t.x.counter == v && t.y.kind == number || t.y.counter == v && t.x.kind == number; !withConstant {
		return 0
	}
	for round := range maxCounted {
		at := func(operand *value) float64 {
			if operand.counter == v {
				return v.initial.num + float64(round)*v.step + operand.num
			}
			return operand.num
		}
		if (fold(token.Token(t.op), ir.Bool, at(t.x), at(t.y)) == trueValue) == exits {
			return round + 1
		}
	}
	return 0
}
