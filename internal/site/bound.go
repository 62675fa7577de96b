package site

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// mayChange is the origins of a test whose answer may change while a retry runs.
const mayChange = walk.FromClock | walk.FromStop | walk.FromShared | walk.FromForeign | walk.FromChoice |
	walk.FromBlur | walk.FromRandom

func (t *table) unbounded() *Unbounded {
	free := t.rounds.without(t.isLimited)
	if len(free) == 0 {
		return nil
	}
	if gate := findGate(t.rounds, isCap); gate != nil {
		// Starting the count again after progress is what a download should do.
		skipping := free.without(func(p *walk.Path) bool {
			return p.Steps || p.Resets && p.Tested.Has(walk.FromData|walk.FromClock|walk.FromFailure|walk.FromShared) ||
				gatedBy(p, walk.FromData|walk.FromFailure|walk.FromBlur)
		})
		if len(skipping) == 0 {
			return nil
		}
		return &Unbounded{Rounds: skipping, Lack: Uncounted, Gate: gate}
	}
	if gate := findGate(free, func(g *walk.Gate) bool { return g.Origins == walk.FromRenewed }); gate != nil {
		return &Unbounded{Rounds: free, Lack: RenewedTimer, Gate: gate}
	}
	if free = free.without(t.canBeStopped); len(free) == 0 {
		return nil
	}
	return &Unbounded{Rounds: free}
}

// isCap reports whether a gate compares a count with a limit.
func isCap(g *walk.Gate) bool {
	return g.Counts && g.Counter && !g.Origins.Has(walk.FromData|walk.FromChoice|walk.FromLength)
}

func findGate(r rows, holds func(*walk.Gate) bool) *walk.Gate {
	for _, p := range r {
		if i := slices.IndexFunc(p.Gates, holds); i >= 0 {
			return p.Gates[i]
		}
	}
	return nil
}

// isLimited reports whether a failure moves towards a cap or a deadline of the
// retry's own. One that a setting switches off counts.
func (t *table) isLimited(p *walk.Path) bool {
	return isCounted(p) || t.siblings(p).any(func(q *walk.Path) bool {
		return gatedBy(q, walk.FromClock) || isCounted(q) && (p.Steps || !p.Resets && p.Tested.Has(walk.FromParam|walk.FromShared))
	})
}

// canBeStopped reports whether something outside can end a failure's retry.
func (t *table) canBeStopped(p *walk.Path) bool {
	if t.siblings(p).any(func(q *walk.Path) bool { return gatedBy(q, mayChange|walk.FromFailure) }) {
		return true
	}
	// The end of a context is also an error of the operation that is given it.
	if !t.paths.any(func(q *walk.Path) bool { return q.Operation.Context.Has(walk.FromStop | walk.FromClock) }) {
		return false
	}
	return t.givesUp.any(func(q *walk.Path) bool {
		return q.Named.Cause == known.Canceled || q.Cancelled || isGeneric(q) && !t.rounds.any(func(r *walk.Path) bool { return sameFailure(q, r) })
	})
}
