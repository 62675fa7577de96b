//go:build go1.25

package backoff_test

// Each test here is a bug that a widely used retry library has shipped.

import (
	"context"
	"errors"
	"math"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

func TestExponentDoesNotOverflow(t *testing.T) {
	p := backoff.Policy{Max: math.MaxInt64, Jitter: backoff.EqualJitter}
	for attempt := 38; attempt < 200; attempt++ {
		within(t, "Delay", p.Delay(attempt), math.MaxInt64/2, math.MaxInt64)
		within(t, "Exponential", backoff.Exponential(100*ms, attempt), 15*time.Second, 45*time.Second)
	}
}

func TestEmptyRandomRangeDoesNotPanic(t *testing.T) {
	for _, strategy := range strategies {
		within(t, "Delay", backoff.Policy{Base: 1, Max: 1, Jitter: strategy}.Delay(0), 0, 1)
	}
	for d := time.Duration(-1); d <= 1; d++ {
		equal(t, "Jitter", backoff.Jitter(d), max(d, 0))
	}
}

func TestCeilingKeepsJitter(t *testing.T) {
	seed(t)
	for _, strategy := range strategies {
		for _, base := range []time.Duration{ms, time.Second} {
			p := backoff.Policy{Base: base, Max: time.Second, Jitter: strategy}
			seen := map[time.Duration]bool{}
			for range 200 {
				d := p.Delay(50)
				within(t, "Delay", d, 0, time.Second)
				seen[d] = true
			}
			equal(t, "distinct delays", len(seen), 200)
		}
	}
}

func TestCancellationKeepsBothErrors(t *testing.T) {
	fake(t, "during a wait", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		err := backoff.Policy{Base: time.Hour, Jitter: backoff.EqualJitter}.Do(ctx, returning(errFlaky).run)
		matches(t, err, context.Canceled, errFlaky)
		differs(t, err, backoff.ErrExhausted)
		equal(t, "message", err.Error(), "context canceled after 1 attempt: flaky")
		equal(t, "elapsed", time.Since(start), time.Second)
	})
	fake(t, "during the last attempt", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		err := backoff.Policy{Attempts: 1}.Do(ctx, func(context.Context) error { cancel(); return errFlaky })
		matches(t, err, context.Canceled, errFlaky)
	})
}

func TestCancellationIsNotSuccess(t *testing.T) {
	for _, retry := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		p := backoff.Policy{RetryIf: func(error) bool { return retry }}
		matches(t, p.Do(ctx, func(ctx context.Context) error { cancel(); return ctx.Err() }), context.Canceled)
		matches(t, p.Start(ctx).Wait(nil), context.Canceled)
		// The error may come from some other context than the retry's own.
		p.Attempts = 1
		matches(t, p.Do(t.Context(), returning(context.Canceled).run), context.Canceled)
	}
}

func TestCancelledContextRunsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	op := returning(nil)
	equal(t, "error", backoff.Policy{}.Do(ctx, op.run), context.Canceled)
	equal(t, "calls", len(op.calls), 0)
}

func TestNoWaitAfterLastAttempt(t *testing.T) {
	fake(t, "even when the server asks for one", func(t *testing.T) {
		for _, op := range []*script{returning(errFlaky), returning(backoff.After(errFlaky, time.Second))} {
			matches(t, backoff.Policy{Attempts: 3}.Do(t.Context(), op.run), backoff.ErrExhausted)
			equal(t, "time after the last call", time.Since(op.calls[2]), 0)
		}
	})
}

func TestHintKeepsCause(t *testing.T) {
	hinted := backoff.After(errFlaky, time.Second)
	equal(t, "message", hinted.Error(), "flaky")
	matches(t, backoff.Policy{Attempts: 1}.Do(t.Context(), returning(hinted).run), errFlaky)
}

func TestHintIsLimited(t *testing.T) {
	for _, header := range []string{"61", "9999999999", "99999999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		fake(t, header, func(t *testing.T) {
			resp := response(http.StatusTooManyRequests, "Retry-After", header)
			defer resp.Body.Close()
			op := returning(backoff.CheckResponse(resp))
			err := backoff.Policy{}.Do(t.Context(), op.run)
			matches(t, err, backoff.ErrExhausted)
			equal(t, "time since the first call", time.Since(op.calls[0]), 0)

			var status *backoff.StatusError
			equal(t, "has StatusError", errors.As(err, &status), true)
			within(t, "hint", status.RetryAfter, 61*time.Second, math.MaxInt64)

			wait, ok := backoff.RetryAfter(resp, time.Second, time.Minute)
			equal(t, "ok", ok, false)
			within(t, "wait", wait, 61*time.Second, math.MaxInt64)
		})
	}
}

func TestNoRetryBeforeHint(t *testing.T) {
	fake(t, "ceiling and jitter do not shorten it", func(t *testing.T) {
		for _, strategy := range strategies {
			op := returning(backoff.After(errFlaky, time.Minute))
			_ = backoff.Policy{Attempts: 50, Max: time.Second, Jitter: strategy}.Do(t.Context(), op.run)
			for i := range 49 {
				within(t, "wait", op.gap(i), time.Minute, 66*time.Second)
			}
		}
	})
	fake(t, "nor does a deadline", func(t *testing.T) {
		op := returning(backoff.After(errFlaky, time.Minute))
		matches(t, backoff.Policy{Timeout: 30 * time.Second}.Do(t.Context(), op.run), backoff.ErrExhausted, errFlaky)
		equal(t, "calls", len(op.calls), 1)
	})
}

func TestRetrySendsWholeBody(t *testing.T) {
	fake(t, "through Transport", func(t *testing.T) {
		peer := answering(503, 503, 200)
		equal(t, "status", peer.send(t, backoff.Policy{}, request(t, http.MethodPut, strings.NewReader("payload"))), 200)
		equal(t, "bodies", strings.Join(peer.received, ","), "payload,payload,payload")
	})
}

func TestCallsShareNoState(t *testing.T) {
	fake(t, "in turn or at once", func(t *testing.T) {
		p := backoff.Policy{Attempts: 3, Timeout: time.Minute, Jitter: backoff.DecorrelatedJitter}
		ops := make([]*script, 20)
		var wg sync.WaitGroup
		for i := range ops {
			ops[i] = returning(errFlaky)
			wg.Go(func() {
				time.Sleep(time.Duration(i%2) * time.Hour)
				_ = p.Do(t.Context(), ops[i].run)
			})
		}
		wg.Wait()
		for _, op := range ops {
			equal(t, "calls", len(op.calls), 3)
			within(t, "first wait", op.gap(0), 100*ms, 300*ms)
		}
	})
}

// Below go 1.23 a running timer is not collected, so this test restores those timers.
func TestInterruptedSleepLeavesNoTimer(t *testing.T) {
	t.Setenv("GODEBUG", "asynctimerchan=1")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	objects := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapObjects)
	}
	const sleeps = 20000
	before := objects()
	for range sleeps {
		matches(t, backoff.Sleep(ctx, time.Hour), context.Canceled)
	}
	within(t, "objects left", objects()-before, math.MinInt, sleeps/2)
}
