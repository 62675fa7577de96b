package site

import (
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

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

// polls reports whether the failures only mean "not yet".
func (t *table) polls() bool {
	// Reading a response is part of the request.
	requests := t.rounds.without(func(p *walk.Path) bool { return p.Operation.Class == walk.Read })
	if len(requests) > 0 && requests.all(func(p *walk.Path) bool {
		return p.Operation.Probe && !tiresSoon(p) || p.Operation.Loopback || p.Operation.Locks || p.Named.Cause == known.Absent
	}) {
		return true
	}
	isPatient := findGate(t.rounds, isCap) == nil && t.rounds.attempts() == 0
	onlyAsks := t.goesOn.any(awaitsState) || t.rounds.all(func(p *walk.Path) bool { return p.Operation.Pings })
	if isPatient && (t.rounds.all(meansNotYet) || onlyAsks && t.keepsAsking()) {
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

// meansNotYet reports whether a failure is one that the code singles out, and
// that says nothing of an outage.
func meansNotYet(p *walk.Path) bool {
	switch {
	case p.Statuses != 0:
		return p.Statuses&^known.StatusesOf(400, 404, 409, 423, 425) == 0 && p.Singled != 0
	case p.Named.Name == "io.EOF":
		return !p.Marks.Has(walk.Dialed) && p.Request == nil // a file that is yet to grow
	case p.Named.Cause == known.Unclassified:
		return p.Named.Name != "" && !p.Named.SoundsTransient()
	}
	return p.Named.Cause == known.Absent
}

// awaitsEvents reports whether a failure only leads back to waiting for the next
// tick or signal.
func (t *table) awaitsEvents() bool {
	waits := t.rounds.waits()
	return len(waits) > 0 && !slices.ContainsFunc(waits, func(w *walk.Wait) bool { return !w.Ticker }) && !t.rounds.any(isCounted) &&
		t.rounds.any(func(p *walk.Path) bool { return p.Marks.Has(walk.Signalled) })
}

// keepsAsking reports whether a site has the shape of most pollers: one fixed
// interval and a deadline, but no count.
func (t *table) keepsAsking() bool {
	return len(t.rounds) > 0 && t.rounds.all(func(p *walk.Path) bool { return !isCounted(p) && hasWait(p) && gatedBy(p, walk.FromClock) }) &&
		!slices.ContainsFunc(t.rounds.waits(), func(w *walk.Wait) bool { return w.Varies || w.Origins.Has(walk.FromRandom) })
}
