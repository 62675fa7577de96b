//go:build go1.25

package backoff_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

var errOpen = errors.New("breaker is open")

// A recorder is an observer, and a breaker that opens after admitting limit attempts, if set.
type recorder struct {
	limit    int
	admitted int
	events   []backoff.Event

	mu      sync.Mutex // hedged attempts report at once
	results []error
}

func (r *recorder) attach(p backoff.Policy) backoff.Policy {
	return p.WithBreaker(r.allow).WithObserver(func(_ context.Context, e backoff.Event) { r.events = append(r.events, e) })
}

func (r *recorder) allow() (func(error), error) {
	if r.admitted++; r.limit > 0 && r.admitted > r.limit {
		return nil, errOpen
	}
	return func(err error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.results = append(r.results, err)
	}, nil
}

func (r *recorder) String() string {
	var steps []string
	for _, e := range r.events {
		steps = append(steps, fmt.Sprintf("%v %d", e.Kind, e.Attempt))
	}
	return strings.Join(steps, ", ")
}

func TestObserver(t *testing.T) {
	for want, op := range map[string]*script{
		"attempted 1, succeeded 1":                         returning(nil),
		"attempted 1, failed 1":                            returning(backoff.Permanent(errFatal)),
		"attempted 1, retried 1, attempted 2, succeeded 2": returning(errFlaky, nil),
		"attempted 1, retried 1, attempted 2, exhausted 2": returning(errFlaky),
	} {
		fake(t, want, func(t *testing.T) {
			var rec recorder
			err := rec.attach(backoff.Policy{Attempts: 2}).Do(t.Context(), op.run)
			equal(t, "events", rec.String(), want)
			equal(t, "last event's error", rec.events[len(rec.events)-1].Err, err)
			if len(op.calls) > 1 {
				equal(t, "retry", rec.events[1], backoff.Event{Kind: backoff.Retried, Attempt: 1, Err: errFlaky, Delay: op.gap(0)})
			}
		})
	}
	fake(t, "cancelled", func(t *testing.T) {
		var rec recorder
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		for range 2 {
			_ = rec.attach(backoff.Policy{}).Do(ctx, returning(backoff.After(errFlaky, time.Minute)).run)
		}
		equal(t, "events", rec.String(), "attempted 1, retried 1, failed 1, failed 0")
	})
	fake(t, "loop", func(t *testing.T) {
		var rec recorder
		loop := rec.attach(backoff.Policy{Attempts: 2}).Start(t.Context())
		noError(t, loop.Wait(errFlaky))
		matches(t, loop.Wait(errFlaky), backoff.ErrExhausted)
		equal(t, "events", rec.String(), "retried 1, exhausted 2")
	})
	equal(t, "unknown kind", backoff.EventKind(0).String(), "EventKind(0)")
}

func TestBreaker(t *testing.T) {
	fake(t, "ends the retry when it opens", func(t *testing.T) {
		rec, op := recorder{limit: 2}, returning(errFlaky)
		p := rec.attach(backoff.Policy{})
		matches(t, p.Do(t.Context(), op.run), errOpen, errFlaky, backoff.ErrExhausted)
		matches(t, p.Do(t.Context(), op.run), errOpen, backoff.ErrExhausted)
		equal(t, "calls", len(op.calls), 2)
		equal(t, "results", fmt.Sprint(rec.results), "[flaky flaky]")
	})
	t.Run("hears of a panic", func(t *testing.T) {
		var rec recorder
		defer func() {
			equal(t, "panic", fmt.Sprint(recover()), "boom")
			equal(t, "results", fmt.Sprint(rec.results), "[attempt panicked]")
		}()
		_ = rec.attach(backoff.Policy{}).Do(t.Context(), func(context.Context) error { panic("boom") })
	})
}

func TestAttachingLeavesTheOriginalAlone(t *testing.T) {
	var rec recorder
	original := rec.attach(backoff.Policy{})
	bare := original.WithObserver(nil).WithBreaker(nil).WithBudget(nil)
	noError(t, bare.Do(t.Context(), returning(nil).run))
	noError(t, original.Do(t.Context(), returning(nil).run))
	equal(t, "events", rec.String(), "attempted 1, succeeded 1")
	equal(t, "admitted", rec.admitted, 1)
}
