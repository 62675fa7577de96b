package site

import (
	"go/token"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/walk"
)

// StrictFaults are the faults that only strict mode reports. Only a Retry has
// any. Each is empty if the site does not have it.
type StrictFaults struct {
	// StopOnly rounds are ended by nothing but a caller's context or a signal.
	StopOnly []*walk.Path
	// Unsorted rounds repeat an error with no test of what it is.
	Unsorted []*walk.Path
	// Unheeded rounds repeat a 429 without reading Retry-After.
	Unheeded []*walk.Path
	// Untimed rounds follow an attempt with no time limit of its own.
	Untimed []*walk.Path
	// Leaking rounds leave the response open.
	Leaking []*walk.Path
	// Deaf waits ignore a context that is in scope.
	Deaf []*walk.Wait
	// Runaway waits grow past any useful length.
	Runaway []*walk.Wait
	// Masked paths run out of attempts and report success.
	Masked []*walk.Path
	// Unbudgeted is where a loop starts the goroutines that run the site.
	Unbudgeted token.Pos
}

// strictFaults returns the strict faults that are mended at a site.
func (f *finder) strictFaults(t *table) StrictFaults {
	faults := t.strictFaults()
	if !t.ownsPolicy() {
		faults.StopOnly, faults.Deaf, faults.Masked = nil, nil, nil
	}
	for _, inner := range f.beneath(t) {
		faults.drop(inner.strictFaults())
	}
	if len(faults.Unsorted) > 0 && t.wraps() && !f.isHandedUnsorted(t) {
		faults.Unsorted = nil
	}
	faults.Unbudgeted = f.unbudgeted(t)
	return faults
}

// strictFaults returns all that the table shows, wherever it is mended.
func (t *table) strictFaults() StrictFaults {
	if t.kind != Retry || t.onlyTx {
		return StrictFaults{}
	}
	return StrictFaults{
		StopOnly: t.stopOnly(), Unsorted: t.unsorted(), Unheeded: t.unheeded(), Untimed: t.untimed(), Leaking: t.leaking(),
		Deaf: t.deaf(), Runaway: t.runaway(), Masked: t.masked(),
	}
}

// drop removes the faults that a site beneath has too.
func (f *StrictFaults) drop(g StrictFaults) {
	f.Unsorted, f.Unheeded = unlessAny(f.Unsorted, g.Unsorted), unlessAny(f.Unheeded, g.Unheeded)
	f.Untimed, f.Leaking = unlessAny(f.Untimed, g.Untimed), unlessAny(f.Leaking, g.Leaking)
	f.Runaway = unlessAny(f.Runaway, g.Runaway)
}

func unlessAny[T any](fault, elsewhere []T) []T {
	if len(elsewhere) > 0 {
		return nil
	}
	return fault
}

// isHandedUnsorted reports whether a wrapper that retries every error may be
// handed an operation that does not sort its own.
func (f *finder) isHandedUnsorted(wrapper *table) bool {
	callers := f.callersOf(wrapper)
	return len(callers) == 0 || slices.ContainsFunc(callers, func(c *table) bool { return c.kind == Retry && len(c.unsorted()) > 0 })
}

// ownRounds leaves out the failures that an inner retry has dealt with first.
func (t *table) ownRounds() rows {
	return t.rounds.where(func(p *walk.Path) bool { return p.Inner == nil })
}

func (t *table) unsorted() rows {
	if t.paths.any(func(p *walk.Path) bool { return p.Operation.Class == walk.HTTP }) || t.tellsErrorsApart() {
		return nil
	}
	return t.ownRounds().where(func(p *walk.Path) bool {
		// With no wait and something changed, the next attempt is another request.
		if !isGeneric(p) || !hasWait(p) && !t.followsAtOnce(p) {
			return false
		}
		switch p.Operation.Class {
		case walk.Opaque, walk.Supplied:
			// A library's callback that cannot be seen may mark its errors.
			return t.repeater.Policy == nil || p.Operation.Handed
		case walk.Remote, walk.Database:
			return true
		}
		return false
	})
}

// tellsErrorsApart reports whether what an error is can end the retry. That its
// context has ended says nothing of the error. Where the answer holds a code that
// decides, an error is the transport's.
func (t *table) tellsErrorsApart() bool {
	return t.rounds.any(isJudgedElsewhere) || t.goesOn.any(isJudgedElsewhere) || t.paths.any(func(p *walk.Path) bool {
		return t.failed(p) && !isGeneric(p) && !isContextError(p.Named) && len(t.siblings(p)) == 0
	})
}

func isContextError(f known.Failure) bool {
	return f.Cause == known.Canceled || f == known.FailureOf(known.Symbol{Pkg: "context", Name: "DeadlineExceeded"})
}

// holdsResponse reports whether a round follows a response that is the site's to
// read and to close.
func holdsResponse(p *walk.Path) bool { return p.Responder != nil && p.Responder.IsPlainSend() }

func (t *table) unheeded() rows {
	if t.paths.any(func(p *walk.Path) bool { return p.Marks.Has(walk.ReadRetryAfter) }) {
		return nil
	}
	limited := t.ownRounds().where(func(p *walk.Path) bool { return holdsResponse(p) && p.Statuses.Has(429) })
	// The server may say when to return in another header, or in the body.
	if slices.ContainsFunc(limited.waits(), isDictated) {
		return nil
	}
	return limited.without(isJudgedElsewhere)
}

func (t *table) leaking() rows {
	return t.ownRounds().where(func(p *walk.Path) bool {
		// A setting may say whether the caller or the callee is to close it.
		return holdsResponse(p) && (p.Request == nil || p.Request.Method != http.MethodHead) &&
			!t.rounds.any(func(q *walk.Path) bool {
				return q.Responder == p.Responder && q.Statuses&p.Statuses != 0 && q.Marks.Has(walk.ClosedBody)
			})
	})
}

func (t *table) untimed() rows {
	return t.ownRounds().where(func(p *walk.Path) bool {
		return t.paths.all(func(q *walk.Path) bool { return !slices.Equal(q.Operation.Trail, p.Operation.Trail) || t.isUntimed(q) })
	})
}

// isUntimed reports whether one attempt that hangs ends the whole retry. A
// caller's context may have a deadline, which is the caller's business.
func (t *table) isUntimed(p *walk.Path) bool {
	ctx := p.Operation.Context
	switch {
	case ctx.Has(walk.FromRenewed):
		return false
	case p.Operation.Class == walk.HTTP:
		return p.Request != nil && p.Request.Untimed && (ctx == 0 || ctx.Has(walk.FromClock))
	}
	// Another callee may limit its own time. But a timeout that a counted retry
	// never looks at was meant for one attempt.
	return ctx.Has(walk.FromClock) && !t.isCall() && !t.wraps() && t.rounds.all(isCounted) &&
		!t.rounds.any(func(q *walk.Path) bool { return gatedBy(q, walk.FromClock|walk.FromStop) })
}
