package site

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// classify tells why the table's repeater goes round. For a retry it keeps only
// the rounds that repeat the same work.
func (t *table) classify() Kind {
	t.rounds = t.rounds.without(func(p *walk.Path) bool { return attemptsOf(p) == 1 })
	if requeued := t.rounds.where(func(p *walk.Path) bool { return p.Requeued }); len(requeued) > 0 {
		t.rounds = requeued
		return Retry
	}
	goesOn := t.goesOn.without(isDisguisedFailure)
	if len(goesOn) == 0 && !t.succeeds.any(endsBySuccess) {
		goesOn = t.goesOn
	}
	switch {
	case len(t.rounds) == 0:
		return t.kindWithoutRetries()
	case t.isLocal():
		return Local
	case len(goesOn) > 0 && !t.paginates(goesOn):
		return t.kindOfLongLived(goesOn)
	}

	same := t.rounds.without(movesOn)
	if len(goesOn) > 0 {
		same = same.without(func(p *walk.Path) bool { return p.NewInput })
	}
	if len(same) == 0 || t.failsOver() && !t.rounds.any(isBrokenSession) {
		return Iterate
	}
	t.rounds = same
	switch {
	case t.polls():
		return Poll
	case t.awaitsEvents():
		return Periodic
	case !t.succeeds.any(endsBySuccess), t.rounds.any(isBrokenSession) && !t.rounds.all(isCounted):
		return Supervise
	}
	return Retry
}

// endsBySuccess reports whether a path leaves because its work is done, and not
// because it is told to stop.
func endsBySuccess(p *walk.Path) bool {
	return !p.Cancelled && (p.Exit == nil || !p.Exit.Origins.Has(walk.FromStop|walk.FromClock))
}

// isDisguisedFailure reports whether the operation returned no error, but the
// program found fault with its answer.
func isDisguisedFailure(p *walk.Path) bool {
	switch {
	case p.Refused, p.Cancelled, resendsOnAnswer(p):
		return true
	case p.Statuses == 0:
		return gatedBy(p, walk.FromFailure)
	case p.Statuses&known.Failures != 0:
		return p.Tested.Has(walk.FromFailure)
	}
	return !p.Statuses.Has(200) && p.Singled == 0
}

// fewAttempts is as many as most retries make, and fewer than most polls do.
const fewAttempts = 5

func tiresSoon(p *walk.Path) bool { return attemptsOf(p) > 0 && attemptsOf(p) <= fewAttempts }

// resendsOnAnswer reports whether an answer that does not please leads to
// what looks more like a retry than a poll.
func resendsOnAnswer(p *walk.Path) bool {
	acts := p.Request != nil && p.Request.Method != "" && !p.Request.Reads()
	backsOff := slices.ContainsFunc(p.Waits, func(w *walk.Wait) bool { return w.Varies })
	few := tiresSoon(p)
	return isCounted(p) && awaitsState(p) && !p.Input.Has(walk.FromItem) && (acts && (backsOff || few) || backsOff && few)
}

func (t *table) kindWithoutRetries() Kind {
	switch {
	case len(t.goesOn) == 0:
		return Local
	case t.goesOn.any(func(p *walk.Path) bool { return movesOn(p) || p.NewInput && !hasWait(p) }):
		return Iterate
	case t.goesOn.any(awaitsState):
		return Poll
	}
	return Periodic
}

// kindOfLongLived classifies a loop that goes round after success too.
func (t *table) kindOfLongLived(goesOn rows) Kind {
	ticks := slices.ContainsFunc(goesOn.waits(), func(w *walk.Wait) bool { return w.Ticker })
	switch {
	case t.isRecursion() && !t.rounds.any(hasWait):
		return Iterate // a recursion that success takes too
	case t.rounds.any(isBrokenSession) && !ticks:
		return Supervise
	case goesOn.any(func(p *walk.Path) bool { return awaitsState(p) && !movesOn(p) && (hasWait(p) || isCounted(p)) }):
		return Poll
	case goesOn.all(isCounted):
		return Iterate
	case t.pausesOnFailure(goesOn),
		goesOn.any(isBrokenSession) && !ticks && t.rounds.any(func(p *walk.Path) bool { return p.Operation.Class == walk.Dial }):
		return Supervise
	case goesOn.any(movesOn):
		return Iterate
	}
	return Periodic
}

// pausesOnFailure reports whether some failure is followed by a wait that no
// success is, or by one that depends on the rounds before.
func (t *table) pausesOnFailure(goesOn rows) bool {
	usual := goesOn.waits()
	return slices.ContainsFunc(t.rounds.waits(), func(w *walk.Wait) bool {
		return !w.Ticker && w.Grows || !slices.ContainsFunc(usual, w.SameAs)
	})
}

// paginates reports whether success moves on through something that ends, at
// another pace than failure.
func (t *table) paginates(goesOn rows) bool {
	usual := goesOn.waits()
	samePace := slices.ContainsFunc(t.rounds.waits(), func(w *walk.Wait) bool { return slices.ContainsFunc(usual, w.SameAs) })
	if samePace || goesOn.all(hasWait) || t.rounds.any(isBrokenSession) {
		return false
	}
	return goesOn.all(func(p *walk.Path) bool {
		byCursor, byIndex := !p.Steps && awaitsState(p), p.Input.Has(walk.FromItem) && isCounted(p)
		return p.NewInput && (byCursor || byIndex)
	})
}

func isBrokenSession(p *walk.Path) bool {
	return p.Again && p.Marks.Has(walk.Dialed) && p.Marks.Has(walk.Consumed)
}

// awaitsState reports whether what the operation answers can end the loop.
func awaitsState(p *walk.Path) bool {
	return gatedBy(p, walk.FromData) || p.Singled&known.Successes != 0 && !p.Statuses.Has(200)
}
