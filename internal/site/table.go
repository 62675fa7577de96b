package site

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// A table is the outcomes of one repeater, by itself or as one call reaches it.
type table struct {
	repeater walk.Repeater
	// call is set for the table of a call, and chain leads from it to the repeater.
	call  walk.Step
	chain []walk.Step
	// onlyTx is set for a call that hands over nothing, but is made in a transaction.
	onlyTx bool

	seen  walk.Observation // the flags of all the observations
	paths rows
	// The paths, by whether the operation failed and whether they go round.
	rounds, givesUp, goesOn, succeeds rows

	kind Kind
	// faults is nil until it is asked for.
	faults *Faults
}

// rows are some of the paths of a table.
type rows []*walk.Path

func (r rows) any(holds func(*walk.Path) bool) bool { return slices.ContainsFunc(r, holds) }

func (r rows) all(holds func(*walk.Path) bool) bool {
	return !r.any(func(p *walk.Path) bool { return !holds(p) })
}

func (r rows) where(holds func(*walk.Path) bool) rows {
	var kept rows
	for _, p := range r {
		if holds(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (r rows) without(holds func(*walk.Path) bool) rows {
	return r.where(func(p *walk.Path) bool { return !holds(p) })
}

// waits returns the waits that belong to the retry.
func (r rows) waits() []*walk.Wait {
	var waits []*walk.Wait
	for _, p := range r {
		for _, w := range p.Waits {
			if !w.Incidental && !slices.Contains(waits, w) {
				waits = append(waits, w)
			}
		}
	}
	return waits
}

func newTable(r walk.Repeater, observations []*walk.Observation) *table {
	t := &table{repeater: r}
	for _, o := range observations {
		t.paths, t.chain = append(t.paths, o.Paths...), o.Calls
		t.seen.Spawns = t.seen.Spawns || o.Spawns
		t.seen.HasContext = t.seen.HasContext || o.HasContext
		t.seen.Recursions = o.Recursions
	}
	for _, p := range t.paths {
		switch failed := t.failed(p); {
		case failed && p.Again:
			t.rounds = append(t.rounds, p)
		case failed:
			t.givesUp = append(t.givesUp, p)
		case p.Again:
			t.goesOn = append(t.goesOn, p)
		default:
			t.succeeds = append(t.succeeds, p)
		}
	}
	if t.kind = Unknown; len(observations) > 0 {
		t.kind = t.classify()
	}
	return t
}

// failed reports whether the program takes an outcome for a failure.
func (t *table) failed(p *walk.Path) bool {
	switch {
	case p.Statuses == 0:
		return p.Failed
	case p.Statuses&known.Failures == 0:
		return false
	case p.Statuses.Has(200):
		// Where 201 is the answer that leaves, 200 is as wrong as any other.
		return t.paths.any(func(q *walk.Path) bool {
			return q.Responder == p.Responder && q.Statuses&known.Failures == 0 && q.Statuses&known.Successes != 0 && !q.Again
		})
	}
	return true
}

func (t *table) isCall() bool { return t.call.Func != nil }

func (t *table) isRecursion() bool {
	return t.repeater.Loop == ir.NoLoop && t.repeater.Policy == nil && t.repeater.Func.Iterator == nil
}

// holder returns the function that the table's site stands in.
func (t *table) holder() *ir.Func {
	if t.isCall() {
		return t.call.Func
	}
	return t.repeater.Func
}

// awaitsCallback reports whether a repeater has no operation of its own, but
// calls a func value that may hold one and answer with a boolean.
func (t *table) awaitsCallback() bool {
	fn := t.holder()
	return !t.isCall() && t.kind == Local && len(t.paths) == 0 && fn.Effects.Has(known.Callback) && fn.Effects.Has(known.Waits) && takesFunc(fn)
}

func takesFunc(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Instrs[:fn.Params], func(in ir.Instr) bool { return in.Type == ir.Signature })
}

// wraps reports whether the operation is a callback of the site's own caller.
func (t *table) wraps() bool {
	return t.awaitsCallback() || t.rounds.any(func(p *walk.Path) bool { return p.Operation.Class == walk.Supplied })
}

// isOpen reports whether the site's callers choose what it retries.
func (t *table) isOpen() bool {
	if t.onlyTx || t.kind != Retry && !t.awaitsCallback() || t.isCall() && libraryPart(t.call) == known.Builds {
		return false
	}
	return t.wraps() || t.rounds.any(func(p *walk.Path) bool { return p.Request != nil && p.Request.Method == "" })
}

// isHanded reports whether the operation is in a function that the call passes.
func (t *table) isHanded() bool {
	return t.paths.any(func(p *walk.Path) bool { return p.Operation.Handed })
}

// sameFailure reports whether two paths follow the same failure.
func sameFailure(p, q *walk.Path) bool {
	return p.Operation == q.Operation && p.Named == q.Named && (p.Statuses == q.Statuses || p.Statuses&q.Statuses != 0)
}

// siblings returns the rounds that follow the same failure as p, and p itself.
func (t *table) siblings(p *walk.Path) rows {
	return t.rounds.where(func(q *walk.Path) bool { return sameFailure(p, q) })
}

// gatedBy reports whether a test of any of the origins could have ended a path.
func gatedBy(p *walk.Path, origins walk.Origins) bool {
	return slices.ContainsFunc(p.Gates, func(g *walk.Gate) bool { return g.Origins.Has(origins) })
}

// isCounted reports whether a path moves towards a cap.
func isCounted(p *walk.Path) bool {
	return slices.ContainsFunc(p.Gates, func(g *walk.Gate) bool { return g.Counts && g.Advances })
}

// attemptsOf returns the cap that a path moves towards, or 0 if none is known.
func attemptsOf(p *walk.Path) int {
	least := 0
	for _, g := range p.Gates {
		if g.Attempts > 0 && (least == 0 || g.Attempts < least) {
			least = g.Attempts
		}
	}
	return least
}

// attempts returns the most attempts that any failure gets, or 0 if unknown.
func (r rows) attempts() int {
	most := 0
	for _, p := range r {
		if attemptsOf(p) == 0 {
			return 0
		}
		most = max(most, attemptsOf(p))
	}
	return most
}

func hasWait(p *walk.Path) bool { return len(rows{p}.waits()) > 0 }

// isGeneric reports whether a path follows an error that the code does not name.
func isGeneric(p *walk.Path) bool { return p.Statuses == 0 && p.Named.Name == "" }
