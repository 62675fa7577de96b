package site

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

func (t *table) stopOnly() rows {
	if t.unbounded() != nil || findGate(t.rounds, isCap) != nil {
		return nil
	}
	return t.rounds.where(t.endsOnlyByStop)
}

// distinct keeps one wait for each place in the source.
func distinct(waits []*walk.Wait) []*walk.Wait {
	var kept []*walk.Wait
	for _, w := range waits {
		if !slices.ContainsFunc(kept, func(seen *walk.Wait) bool { return slices.Equal(seen.Trail, w.Trail) }) {
			kept = append(kept, w)
		}
	}
	return kept
}

func (t *table) deaf() []*walk.Wait {
	if !t.hasContext() {
		return nil
	}
	waits := t.rounds.waits()
	if policy := t.repeater.Policy; policy != nil {
		// A conflict is retried within milliseconds, and a client heeds its request's.
		isConflict := func(p *walk.Path) bool { return p.Named.Cause == known.Conflict }
		if libraryPart(t.call) != known.Runs || !policy.LacksContext() || t.rounds.all(isConflict) {
			return nil
		}
		return distinct(waits)
	}
	// A helper may sleep plainly only when it is given no context.
	return distinct(slices.DeleteFunc(slices.Clone(waits), func(w *walk.Wait) bool {
		return slices.ContainsFunc(waits, func(other *walk.Wait) bool {
			return other.Interruptible && other.Trail.Start() == w.Trail.Start()
		})
	}))
}

// hasContext reports whether the site's function has a context that can end: a
// variable, one that it gives to its operation, or a transport's request's.
func (t *table) hasContext() bool {
	return t.seen.HasContext || t.holder().Symbol.Base() == "RoundTrip" || t.rounds.any(func(p *walk.Path) bool {
		return p.Operation.Context.Has(walk.FromStop) && len(p.Operation.Trail) == 1 && (p.Request == nil || len(p.Request.Made) == 1)
	})
}

const (
	// smallCap is the most attempts for which doubling needs no ceiling: a delay
	// of 100 ms then stays under a quarter of an hour.
	smallCap = 15
	// safeCap is the most attempts for which doubling a second cannot overflow.
	safeCap = 34
)

func (t *table) runaway() []*walk.Wait {
	if t.rounds.any(func(p *walk.Path) bool { return p.Resets }) {
		return nil
	}
	var waits []*walk.Wait
	for _, p := range t.rounds {
		attempts := attemptsOf(p)
		if limit := t.limitOf(p); limit != ByCount && limit < ByStop {
			continue // it may well be small
		}
		for _, w := range (rows{p}).waits() {
			// A bound on the count, other than the cap, bounds the delay too.
			clamped := w.CountBound > 0 && (attempts == 0 || w.CountBound < attempts-2)
			beyond := func(most int) bool { return attempts == 0 || attempts > most }
			if w.Compounds && !clamped && !w.Origins.Has(walk.FromForeign) && (!w.Ceiling && beyond(smallCap) || w.Overflows && beyond(safeCap)) {
				waits = append(waits, w)
			}
		}
	}
	return distinct(waits)
}

func (t *table) masked() rows {
	exhausted := t.givesUp.where(func(p *walk.Path) bool {
		return p.Exit != nil && !p.Cancelled && (p.Exit.Counts || p.Exit.Origins.Has(walk.FromClock) && !p.Exit.Origins.Has(walk.FromStop))
	})
	// After "if last { return err }" the loop's own end is never reached.
	return exhausted.where(func(p *walk.Path) bool {
		return !p.Marks.Has(walk.Changed) && exhausted.all(func(q *walk.Path) bool { return q.ReturnsNil || !sameFailure(p, q) })
	})
}
