//go:build go1.25

package backoff_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

func TestDo(t *testing.T) {
	fake(t, "stops at the first success", func(t *testing.T) {
		op := returning(errFlaky, errFlaky, nil)
		noError(t, backoff.Policy{}.Do(t.Context(), op.run))
		equal(t, "calls", len(op.calls), 3)
	})
	fake(t, "zero value makes five attempts", func(t *testing.T) {
		for _, p := range []backoff.Policy{{}, {Attempts: -1}} {
			op := returning(errFlaky)
			err := p.Do(t.Context(), op.run)
			matches(t, err, backoff.ErrExhausted, errFlaky)
			equal(t, "message", err.Error(), "retries exhausted after 5 attempts: flaky")
			equal(t, "calls", len(op.calls), 5)
		}
	})
	fake(t, "waits double up to the ceiling", func(t *testing.T) {
		op := returning(errFlaky)
		_ = backoff.Policy{Base: time.Second, Max: 4 * time.Second, Jitter: backoff.EqualJitter}.Do(t.Context(), op.run)
		for i, window := range []time.Duration{1, 2, 4, 4} {
			within(t, "wait", op.gap(i), window*time.Second/2, window*time.Second)
		}
	})
	fake(t, "decorrelated waits follow the previous one", func(t *testing.T) {
		op := returning(errFlaky)
		_ = backoff.Policy{Attempts: 100, Jitter: backoff.DecorrelatedJitter}.Do(t.Context(), op.run)
		for i := 1; i < 99; i++ {
			within(t, "wait", op.gap(i), 100*ms, min(3*op.gap(i-1), 30*time.Second))
		}
	})
	fake(t, "wrapped permanent error stops every layer, whatever RetryIf says", func(t *testing.T) {
		p := backoff.Policy{RetryIf: func(error) bool { return true }}
		op := returning(fmt.Errorf("load: %w", backoff.Permanent(errFatal)))
		err := p.Do(t.Context(), func(ctx context.Context) error { return p.Do(ctx, op.run) })
		matches(t, err, errFatal)
		differs(t, err, backoff.ErrExhausted)
		equal(t, "message", err.Error(), "load: fatal")
		equal(t, "calls", len(op.calls), 1)
	})
	fake(t, "error that RetryIf rejects comes back as it is", func(t *testing.T) {
		op := returning(errFlaky, errFatal)
		p := backoff.Policy{RetryIf: func(err error) bool { return errors.Is(err, errFlaky) }}
		equal(t, "error", p.Do(t.Context(), op.run), errFatal)
		equal(t, "calls", len(op.calls), 2)
	})
	fake(t, "marking nil leaves success", func(t *testing.T) {
		noError(t, backoff.Permanent(nil))
		noError(t, backoff.After(nil, time.Second))
	})
}

func TestDeadlines(t *testing.T) {
	slow := backoff.Policy{Base: 4 * time.Second, Jitter: backoff.EqualJitter}
	fake(t, "no wait outlasts the caller's deadline", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		matches(t, slow.Do(ctx, returning(errFlaky).run), backoff.ErrExhausted, context.DeadlineExceeded, errFlaky)
		equal(t, "elapsed", time.Since(start), 0)
	})
	fake(t, "no wait outlasts Timeout", func(t *testing.T) {
		p, op := slow, returning(errFlaky)
		p.Timeout = 5 * time.Second // The first wait is 2-4 s and the second 4-8 s.
		matches(t, p.Do(t.Context(), op.run), backoff.ErrExhausted, context.DeadlineExceeded, errFlaky)
		equal(t, "calls", len(op.calls), 2)
		equal(t, "time after the last call", time.Since(op.calls[1]), 0)
	})
	fake(t, "Timeout interrupts an attempt and keeps the failure before it", func(t *testing.T) {
		start := time.Now()
		err := backoff.Policy{Timeout: time.Minute}.Do(t.Context(), func(ctx context.Context) error {
			if time.Since(start) == 0 {
				return errFlaky
			}
			return hang(ctx)
		})
		matches(t, err, backoff.ErrExhausted, context.DeadlineExceeded, errFlaky)
		equal(t, "elapsed", time.Since(start), time.Minute)
	})
	fake(t, "each attempt gets its own AttemptTimeout", func(t *testing.T) {
		calls := 0
		err := backoff.Policy{AttemptTimeout: time.Second}.Do(t.Context(), func(ctx context.Context) error {
			calls++
			start := time.Now()
			err := hang(ctx)
			equal(t, "attempt's length", time.Since(start), time.Second)
			return err
		})
		matches(t, err, backoff.ErrExhausted, context.DeadlineExceeded)
		equal(t, "calls", calls, 5)
	})
	fake(t, "success as the context ends is still success", func(t *testing.T) {
		noError(t, backoff.Policy{Timeout: time.Second}.Do(t.Context(), func(ctx context.Context) error {
			<-ctx.Done()
			return nil
		}))
	})
}

func TestDoValue(t *testing.T) {
	fake(t, "returns only a successful attempt's value", func(t *testing.T) {
		for want, op := range map[int]*script{2: returning(errFlaky, nil), 0: returning(errFlaky)} {
			got, err := backoff.DoValue(t.Context(), backoff.Policy{}, func(ctx context.Context) (int, error) {
				err := op.run(ctx)
				return len(op.calls), err
			})
			equal(t, "value", got, want)
			equal(t, "failed", err != nil, want == 0)
		}
	})
}

func TestLoop(t *testing.T) {
	// spin fails until the loop gives up.
	spin := func(loop *backoff.Loop, failure error) (attempts int, err error) {
		for err == nil {
			attempts++
			err = loop.Wait(failure)
		}
		return attempts, err
	}
	fake(t, "counts attempts", func(t *testing.T) {
		attempts, err := spin(backoff.Policy{Attempts: 3}.Start(t.Context()), errFlaky)
		matches(t, err, backoff.ErrExhausted, errFlaky)
		equal(t, "attempts", attempts, 3)
	})
	fake(t, "ends a loop that fails without an error", func(t *testing.T) {
		p := backoff.Policy{Attempts: 2, RetryIf: func(error) bool { return false }}
		_, err := spin(p.Start(t.Context()), nil)
		equal(t, "message", err.Error(), "retries exhausted after 2 attempts")
		_, err = spin(p.Start(backoff.WithRetrying(t.Context())), nil)
		equal(t, "message", err.Error(), "retries exhausted after 1 attempt")
	})
	fake(t, "keeps to Timeout", func(t *testing.T) {
		start := time.Now()
		_, err := spin(backoff.Policy{Attempts: 1000, Max: time.Second, Timeout: time.Minute}.Start(t.Context()), errFlaky)
		matches(t, err, backoff.ErrExhausted, context.DeadlineExceeded, errFlaky)
		within(t, "elapsed", time.Since(start), 59*time.Second, time.Minute)
	})
}

func TestOneLayer(t *testing.T) {
	fake(t, "marks the context only when asked", func(t *testing.T) {
		for _, oneLayer := range []bool{false, true} {
			noError(t, backoff.Policy{OneLayer: oneLayer}.Do(t.Context(), func(ctx context.Context) error {
				equal(t, "Retrying", backoff.Retrying(ctx), oneLayer)
				return nil
			}))
		}
	})
	fake(t, "inner retry hands its error and hint to the outer", func(t *testing.T) {
		op := returning(backoff.After(errFlaky, 10*time.Second), nil)
		noError(t, backoff.Policy{OneLayer: true}.Do(t.Context(), func(ctx context.Context) error {
			err := backoff.Policy{}.Do(ctx, op.run)
			equal(t, "error", err, op.errs[len(op.calls)-1])
			return err
		}))
		within(t, "wait", op.gap(0), 10*time.Second, 11*time.Second)
	})
}

func TestFirstTrySuccessAllocatesNothing(t *testing.T) {
	ctx := t.Context()
	attached := backoff.Policy{}.WithBudget(new(backoff.Budget)).WithObserver(func(context.Context, backoff.Event) {})
	for _, p := range []backoff.Policy{{}, attached} {
		equal(t, "allocations", testing.AllocsPerRun(100, func() {
			calls := 0 // Captured, so that an escaping closure would show.
			noError(t, p.Do(ctx, func(context.Context) error { calls++; return nil }))
			_, err := backoff.DoValue(ctx, p, func(context.Context) (int, error) { return calls, nil })
			noError(t, err)
		}), 0)
	}
}
