//go:build go1.25

package backoff_test

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

func succeed(ctx context.Context, b *backoff.Budget, calls int) {
	p := backoff.Policy{}.WithBudget(b)
	for range calls {
		_ = p.Do(ctx, func(context.Context) error { return nil })
	}
}

func TestBudgetAvailable(t *testing.T) {
	for _, c := range []struct {
		name        string
		budget      *backoff.Budget
		calls, want int
	}{
		{"floor when idle", &backoff.Budget{}, 0, 10},
		{"floor is not added to the share", &backoff.Budget{}, 500, 50},
		{"own ratio", &backoff.Budget{Ratio: 0.5}, 100, 50},
		{"own floor", &backoff.Budget{Floor: 3}, 10, 3},
		{"no floor", &backoff.Budget{Floor: -1}, 9, 0},
		{"NaN means the default", &backoff.Budget{Ratio: math.NaN()}, 500, 50},
		{"infinite ratio, idle", &backoff.Budget{Ratio: math.Inf(1)}, 0, 10},
		{"infinite ratio", &backoff.Budget{Ratio: math.Inf(1)}, 5, math.MaxInt32},
	} {
		fake(t, c.name, func(t *testing.T) {
			succeed(t.Context(), c.budget, c.calls)
			equal(t, "Available", c.budget.Available(), c.want)
		})
	}
}

func TestBudget(t *testing.T) {
	fake(t, "refuses retries, never first attempts, and recovers", func(t *testing.T) {
		p, op := backoff.Policy{}.WithBudget(&backoff.Budget{Floor: 2}), returning(errFlaky)
		for _, step := range []struct {
			pause time.Duration
			calls int
		}{{0, 3}, {0, 4}, {10 * time.Second, 7}, {1000 * time.Hour, 10}} {
			time.Sleep(step.pause)
			matches(t, p.Do(t.Context(), op.run), backoff.ErrOverBudget, backoff.ErrExhausted, errFlaky)
			equal(t, "calls so far", len(op.calls), step.calls)
		}
	})
	fake(t, "forgets calls second by second", func(t *testing.T) {
		b := new(backoff.Budget)
		succeed(t.Context(), b, 500)
		time.Sleep(5 * time.Second)
		succeed(t.Context(), b, 300)
		for _, want := range []int{80, 30, 10} {
			time.Sleep(4 * time.Second)
			equal(t, "Available", b.Available(), want)
		}
	})
	fake(t, "a call under an outer retry earns nothing", func(t *testing.T) {
		b := new(backoff.Budget)
		succeed(backoff.WithRetrying(t.Context()), b, 500)
		equal(t, "Available", b.Available(), 10)
	})
	fake(t, "a retry that is not made costs nothing", func(t *testing.T) {
		b := new(backoff.Budget)
		_ = backoff.Policy{Attempts: 1}.WithBudget(b).Do(t.Context(), returning(errFlaky).run)
		_ = backoff.Policy{Timeout: time.Second}.WithBudget(b).Do(t.Context(), returning(backoff.After(errFlaky, time.Minute)).run)
		equal(t, "Available", b.Available(), 10)
	})
	fake(t, "is shared between goroutines", func(t *testing.T) {
		p := backoff.Policy{}.WithBudget(new(backoff.Budget))
		var calls atomic.Int32
		var wg sync.WaitGroup
		for range 1000 {
			wg.Go(func() {
				_ = p.Do(t.Context(), func(context.Context) error { calls.Add(1); return errFlaky })
			})
		}
		wg.Wait()
		equal(t, "calls", calls.Load(), 1100)
	})
}
