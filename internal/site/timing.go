package site

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// mayBeRandom is the origins of a delay that differs between clients, or may.
const mayBeRandom = walk.FromRandom | walk.FromForeign

func (t *table) unjittered() *Unjittered {
	var fixed []*walk.Wait
	usual := t.goesOn.without(isDisguisedFailure).waits()
	for _, w := range t.rounds.waits() {
		// The server dictates it, or it lasts until some moment, as a rate limiter's does.
		dictated := w.Origins.Has(walk.FromData | walk.FromFailure | walk.FromClock)
		switch {
		case dictated && !w.Origins.Has(walk.FromRandom):
		case w.Origins.Has(mayBeRandom):
			return nil
		case !slices.ContainsFunc(fixed, func(seen *walk.Wait) bool { return slices.Equal(seen.Trail, w.Trail) }):
			fixed = append(fixed, w)
		}
	}
	// A worker's usual pace is no fault, if it has a wait for failures as well.
	if special := slices.DeleteFunc(slices.Clone(fixed), func(w *walk.Wait) bool { return slices.Contains(usual, w) }); len(special) > 0 {
		fixed = special
	}
	if len(fixed) == 0 {
		return nil
	}
	return &Unjittered{Waits: fixed}
}

func (t *table) immediate() *Immediate {
	hot := t.rounds.where(func(p *walk.Path) bool {
		if attempts := attemptsOf(p); attempts == 1 || attempts == 2 || !needsTime(p) {
			return false
		}
		// A wait that only some settings or some attempts skip is still a wait.
		siblings := t.siblings(p)
		if t.kind == Supervise {
			return p.Marks.Has(walk.Dialed) && t.followsAtOnce(p) && siblings.all(func(q *walk.Path) bool {
				return t.followsAtOnce(q) || len(q.Waits) == 0 && p.Marks.Has(walk.Consumed)
			})
		}
		return !p.Operation.InInnerLoop && siblings.all(t.followsAtOnce)
	})
	if len(hot) == 0 {
		return nil
	}
	return &Immediate{Rounds: hot}
}

// needsTime reports whether a failure is one that only time can mend.
func needsTime(p *walk.Path) bool {
	if p.Statuses != 0 {
		return p.Statuses&(known.Ambiguous|known.StatusesOf(429)) != 0
	}
	return isGeneric(p) || p.Named.Cause == known.Transient || p.Named.Cause == known.Refused
}

// followsAtOnce reports whether the same attempt is made again with no pause.
func (t *table) followsAtOnce(p *walk.Path) bool {
	if len(p.Waits) > 0 || p.Inner != nil || p.Marks.Has(walk.MayWait) || gatedBy(p, walk.FromFailure|walk.FromForeign) {
		return false
	}
	return t.kind == Supervise || !p.Marks.Has(walk.Changed) && !p.NewInput && !p.Input.Has(walk.FromChoice)
}
