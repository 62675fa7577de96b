package site

import (
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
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
	if len(goesOn)+len(t.succeeds) == 0 {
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
	case len(t.succeeds) == 0, t.rounds.any(isBrokenSession) && !t.rounds.all(isCounted):
		return Supervise
	}
	return Retry
}

// isDisguisedFailure reports whether the operation returned no error, but the
// program found fault with its answer.
func isDisguisedFailure(p *walk.Path) bool {
	return p.Refused || p.Cancelled || resendsOnAnswer(p) || gatedBy(p, walk.FromFailure) || p.Statuses != 0 && !p.Statuses.Has(200) && p.Singled == 0
}

// fewAttempts is more than most retries make, and fewer than most polls.
const fewAttempts = 5

// resendsOnAnswer reports whether a request that acts is sent a few more times
// if its answer does not please.
func resendsOnAnswer(p *walk.Path) bool {
	acts := p.Request != nil && p.Request.Method != "" && p.Request.Method != "GET" && p.Request.Method != "HEAD"
	backsOff := slices.ContainsFunc(p.Waits, func(w *walk.Wait) bool { return w.Varies })
	return acts && isCounted(p) && awaitsState(p) && !p.Input.Has(walk.FromItem) && (backsOff || attemptsOf(p) > 0 && attemptsOf(p) <= fewAttempts)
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
	case t.repeater.Loop == ir.NoLoop && t.repeater.Policy == nil && t.repeater.Func.Iterator == nil && !t.rounds.any(hasWait):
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
	return goesOn.all(func(p *walk.Path) bool { return p.NewInput && !p.Steps && awaitsState(p) }) && !goesOn.all(hasWait) &&
		!slices.ContainsFunc(t.rounds.waits(), func(w *walk.Wait) bool { return slices.ContainsFunc(usual, w.SameAs) })
}

// failsOver reports whether each attempt asks anew where to go, and goes at once.
func (t *table) failsOver() bool {
	return !t.rounds.any(hasWait) && t.rounds.any(func(p *walk.Path) bool {
		if slices.ContainsFunc(p.Gates, func(g *walk.Gate) bool { return g.Counter && g.Advances && g.Origins.Has(walk.FromLength) }) {
			return true // one attempt for each target
		}
		class := p.Operation.Class
		return p.Input.Has(walk.FromChoice|walk.FromData) && p.Tx == nil && class != walk.Read && class != walk.Write && class != walk.Database
	})
}

func isBrokenSession(p *walk.Path) bool {
	return p.Again && p.Marks.Has(walk.Dialed) && p.Marks.Has(walk.Consumed)
}

// awaitsState reports whether what the operation answers can end the loop.
func awaitsState(p *walk.Path) bool {
	return gatedBy(p, walk.FromData) || p.Singled&known.Successes != 0 && !p.Statuses.Has(200)
}

// movesOn reports whether the next round works on something else.
func movesOn(p *walk.Path) bool {
	if p.Input.Has(walk.FromItem) {
		return true
	}
	if hasWait(p) {
		return false
	}
	return p.NewInput && !isCounted(p) || p.Operation.Iterates || p.Operation.Class == walk.Read
}

// spin is a wait too short to be meant for another machine.
const spin = 10 * time.Millisecond

// isLocal reports whether the failures are this machine's own.
func (t *table) isLocal() bool {
	if t.rounds.any(func(p *walk.Path) bool { return p.Named.Cause == known.Interrupted }) && !t.rounds.any(isGeneric) {
		return true
	}
	return t.rounds.all(func(p *walk.Path) bool {
		waits := rows{p}.waits()
		switch class := p.Operation.Class; {
		case t.seen.Spawns && class != walk.Database:
			return true
		case class != walk.Opaque && class != walk.Read:
			return false
		case len(waits) == 0:
			return p.Input.Has(walk.FromRandom) && class == walk.Opaque // it tries another name
		}
		return !slices.ContainsFunc(waits, func(w *walk.Wait) bool { return !w.Constant || w.Delay >= spin })
	})
}

// meansNotYet reports whether a failure is one that the code singles out, and
// that says nothing of an outage.
func meansNotYet(p *walk.Path) bool {
	if p.Statuses != 0 {
		return p.Statuses&^known.StatusesOf(400, 404, 409, 423, 425) == 0 && p.Singled != 0
	}
	return p.Named.Name != "" && p.Named.Cause == known.Unclassified && !p.Named.SoundsTransient() ||
		p.Named.Name == "io.EOF" && !p.Marks.Has(walk.Dialed) && p.Request == nil
}

// keepsAsking reports whether a site has the shape of most pollers: one fixed
// interval and a deadline, but no count.
func (t *table) keepsAsking() bool {
	return len(t.rounds) > 0 && t.rounds.all(func(p *walk.Path) bool { return !isCounted(p) && hasWait(p) && gatedBy(p, walk.FromClock) }) &&
		!slices.ContainsFunc(t.rounds.waits(), func(w *walk.Wait) bool { return w.Varies || w.Origins.Has(walk.FromRandom) })
}

// polls reports whether the failures only mean "not yet".
func (t *table) polls() bool {
	// Reading a response is part of the request.
	requests := t.rounds.without(func(p *walk.Path) bool { return p.Operation.Class == walk.Read })
	if len(requests) > 0 && requests.all(func(p *walk.Path) bool {
		tiresSoon := attemptsOf(p) > 0 && attemptsOf(p) <= fewAttempts
		return p.Operation.Probe && !tiresSoon || p.Operation.Loopback || p.Named.Cause == known.Absent
	}) {
		return true
	}
	if t.rounds.all(meansNotYet) && !t.rounds.any(isCounted) {
		return true
	}
	if t.rounds.all(func(p *walk.Path) bool { return p.Marks.Has(walk.NotYet) }) && t.givesUp.any(isGeneric) {
		return true
	}
	// The program makes an error of an answer that it does not like. Either it
	// retries that error alone, or it only reads and keeps nothing of the answer.
	return t.goesOn.any(isDisguisedFailure) && t.rounds.all(func(p *walk.Path) bool {
		isOwnError := p.Named.Name != "" && p.Named.Cause == known.Unclassified && !p.Marks.Has(walk.AppError)
		return isOwnError || p.Operation.Silent && p.Operation.Queries || p.Operation.Class == walk.Read
	})
}
