//go:build go1.25

package backoff_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

// A reply is how one attempt goes.
type reply struct {
	takes time.Duration
	err   error
}

// synctest also fails each of these cases if Hedge leaves a goroutine behind.
func TestHedge(t *testing.T) {
	const s = time.Second
	slow := reply{takes: time.Hour}
	for _, c := range []struct {
		name         string
		policy       backoff.Policy
		breakerLimit int
		nested, off  bool
		replies      []reply

		winner          int
		errs            []error
		took, tolerance time.Duration
		events          string
	}{
		{
			name: "quick answer needs no hedge", replies: []reply{{takes: s / 2}},
			winner: 1, took: s / 2, events: "attempted 1, succeeded 1",
		},
		{
			name: "hedge wins", replies: []reply{slow, slow, {takes: s / 2}},
			winner: 3, took: 5 * s / 2, events: "attempted 1, hedged 1, attempted 2, hedged 2, attempted 3, succeeded 3",
		},
		{
			name: "first attempt can still win", policy: backoff.Policy{Attempts: 2}, replies: []reply{{takes: 9 * s}, slow},
			winner: 1, took: 9 * s, events: "attempted 1, hedged 1, attempted 2, succeeded 1",
		},
		{
			name: "failed hedge stops hedging, not the call", replies: []reply{{takes: 9 * s}, {err: errFlaky}},
			winner: 1, took: 9 * s, events: "attempted 1, hedged 1, attempted 2, succeeded 1",
		},
		{
			name:    "waits out the longest hint once all have failed",
			replies: []reply{{3 * s, errFlaky}, {err: backoff.After(errFlaky, 10*s)}, {}},
			winner:  3, took: 13 * s, tolerance: s, events: "attempted 1, hedged 1, attempted 2, retried 2, attempted 3, succeeded 3",
		},
		{
			name: "permanent failure ends it", replies: []reply{slow, {err: backoff.Permanent(errFatal)}},
			errs: []error{errFatal}, took: s, events: "attempted 1, hedged 1, attempted 2, failed 2",
		},
		{
			name: "RetryIf ends it", policy: backoff.Policy{RetryIf: func(err error) bool { return !errors.Is(err, errFatal) }},
			replies: []reply{slow, {err: errFatal}},
			errs:    []error{errFatal}, took: s, events: "attempted 1, hedged 1, attempted 2, failed 2",
		},
		{
			name: "hedges count as attempts", policy: backoff.Policy{Attempts: 2}, replies: []reply{{3 * s, errFlaky}, {3 * s, errFlaky}},
			errs: []error{backoff.ErrExhausted, errFlaky}, took: 4 * s, events: "attempted 1, hedged 1, attempted 2, exhausted 2",
		},
		{
			name: "Timeout keeps the last failure", policy: backoff.Policy{Timeout: 9 * s}, replies: []reply{slow, {err: errFlaky}},
			errs: []error{context.DeadlineExceeded, errFlaky}, took: 9 * s, events: "attempted 1, hedged 1, attempted 2, exhausted 2",
		},
		{
			name: "budget limits hedges", policy: backoff.Policy{}.WithBudget(&backoff.Budget{Floor: 1}), replies: []reply{{takes: 9 * s}, slow},
			winner: 1, took: 9 * s, events: "attempted 1, hedged 1, attempted 2, succeeded 1",
		},
		{
			name: "breaker refuses a hedge", breakerLimit: 1, replies: []reply{{takes: 9 * s}},
			winner: 1, took: 9 * s, events: "attempted 1, hedged 1, succeeded 1",
		},
		{
			name: "breaker refuses a retry", breakerLimit: 1, replies: []reply{{err: errFlaky}},
			errs: []error{errOpen, errFlaky}, tolerance: 100 * ms, events: "attempted 1, retried 1, exhausted 1",
		},
		{
			name: "single attempt under an outer retry", nested: true, replies: []reply{{takes: 9 * s}},
			winner: 1, took: 9 * s, events: "attempted 1, succeeded 1",
		},
		{
			name: "zero delay turns hedging off", off: true, replies: []reply{{takes: 9 * s}},
			winner: 1, took: 9 * s, events: "attempted 1, succeeded 1",
		},
	} {
		fake(t, c.name, func(t *testing.T) {
			ctx, after := t.Context(), s
			if c.nested {
				ctx = backoff.WithRetrying(ctx)
			}
			if c.off {
				after = 0
			}
			rec, start := recorder{limit: c.breakerLimit}, time.Now()
			var started, running atomic.Int32
			winner, err := backoff.Hedge(ctx, rec.attach(c.policy), after, func(ctx context.Context) (int, error) {
				running.Add(1)
				defer running.Add(-1)
				n := int(started.Add(1))
				if err := backoff.Sleep(ctx, c.replies[n-1].takes); err != nil {
					return n, err
				}
				return n, c.replies[n-1].err
			})
			equal(t, "winner", winner, c.winner)
			equal(t, "failed", err != nil, c.errs != nil)
			matches(t, err, c.errs...)
			within(t, "elapsed", time.Since(start), c.took, c.took+c.tolerance)
			equal(t, "events", rec.String(), c.events)
			synctest.Wait()
			equal(t, "attempts still running", running.Load(), 0)
			equal(t, "results given to the breaker", len(rec.results), len(c.replies))
		})
	}
}
