package site

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

func (t *table) hopeless() *Hopeless {
	h := &Hopeless{}
	for _, p := range t.rounds {
		if statuses := t.hopelessStatuses(p); statuses != 0 {
			h.Rounds, h.Statuses = append(h.Rounds, p), h.Statuses|statuses
		}
	}
	if h.Statuses != 0 {
		return h
	}
	// An error that is only logged by name is retried as any other is.
	if t.rounds.any(isGeneric) {
		return nil
	}
	for _, p := range t.rounds {
		if p.Named.Cause.Hopeless() && !isJudgedElsewhere(p) && !mayBeMended(p) {
			return &Hopeless{Rounds: []*walk.Path{p}, Failure: p.Named}
		}
	}
	return nil
}

// mayBeMended reports whether the next attempt may not meet a named error again.
func mayBeMended(p *walk.Path) bool {
	switch {
	case p.NewInput, p.Marks.Has(walk.Changed):
		return true
	case p.Named.Cause == known.Canceled:
		return gatedBy(p, walk.FromStop) // it was the attempt's own context, then
	}
	return p.Named.Cause == known.Duplicate && p.Input.Has(walk.FromRandom|walk.FromData|walk.FromChoice|walk.FromClock)
}

// hopelessStatuses returns the permanent statuses that a round retries for no
// reason that the code shows.
func (t *table) hopelessStatuses(p *walk.Path) known.Statuses {
	if isJudgedElsewhere(p) || p.Named.Name != "" {
		return 0
	}
	statuses := p.Statuses & known.Permanent
	statuses &^= p.Singled & known.StatusesOf(403, 404)
	if p.Singled != 0 && (p.Marks.Has(walk.Changed|walk.MayWait) || p.NewInput || p.Input.Has(walk.FromData|walk.FromChoice)) {
		statuses &^= p.Singled // the code does something about it
	}
	// A setting may decide for these statuses what it does not for others.
	if t.hasOwnSetting(p) {
		return 0
	}
	return statuses
}

// isJudgedElsewhere reports whether a round was let through by a test of the
// failure or the body that could not be followed.
func isJudgedElsewhere(p *walk.Path) bool {
	return slices.ContainsFunc(p.Gates, func(g *walk.Gate) bool {
		return g.Origins.Has(walk.FromData|walk.FromFailure|walk.FromBlur) || g.Origins.Has(walk.FromForeign) && !g.Counts && !g.Ordered
	})
}

// hasOwnSetting reports whether a round passes a switch that a round for a
// server's error does not.
func (t *table) hasOwnSetting(p *walk.Path) bool {
	if p.Statuses&known.Ambiguous != 0 {
		return false
	}
	return slices.ContainsFunc(p.Gates, func(g *walk.Gate) bool {
		return !g.Counts && g.Origins.Has(walk.FromParam|walk.FromShared) && !t.rounds.any(func(q *walk.Path) bool {
			return q.Statuses&known.Ambiguous != 0 &&
				slices.ContainsFunc(q.Gates, func(other *walk.Gate) bool { return slices.Equal(other.Trail, g.Trail) })
		})
	})
}

func (t *table) unkeyed() *Unkeyed {
	risky := t.rounds.where(func(p *walk.Path) bool {
		r := p.Request
		return r != nil && (r.Method == http.MethodPost || r.Method == http.MethodPatch) && isAmbiguous(p) && !isJudgedElsewhere(p) &&
			t.siblings(p).all(func(q *walk.Path) bool {
				return q.Request == nil || q.Request.Method != r.Method || q.Request.Key < walk.MaybeKey && !q.Request.Harmless
			})
	})
	if len(risky) == 0 {
		return nil
	}
	return &Unkeyed{Rounds: risky, Request: risky[0].Request}
}

// isAmbiguous reports whether a request may have taken effect although it failed.
func isAmbiguous(p *walk.Path) bool {
	if p.Statuses != 0 {
		return p.Statuses&known.Ambiguous != 0
	}
	return isGeneric(p) || p.Named.Cause == known.Transient
}

func (t *table) drained() *Drained {
	empty := t.paths.where(func(p *walk.Path) bool {
		return p.Drained && attemptsOf(p) != 1 && !t.paths.any(func(q *walk.Path) bool {
			return q.Again && sameFailure(p, q) && (q.Marks.Has(walk.Rewound) || !q.Drained)
		})
	})
	if len(empty) == 0 {
		return nil
	}
	return &Drained{Rounds: empty}
}

func (t *table) inTx() *InTx {
	held := t.rounds.where(func(p *walk.Path) bool {
		return p.Tx != nil && (hasWait(p) || !p.Marks.Has(walk.Savepoint))
	})
	if len(held) == 0 {
		return nil
	}
	return &InTx{Rounds: held, Tx: held[0].Tx}
}
