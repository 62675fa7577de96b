package backoff

import (
	"context"
	"errors"
	"time"
)

// Hedge is [DoValue] for an idempotent operation with a slow tail. Each time
// the running attempts have been silent for the duration after, it starts
// another beside them. The first success wins, and the rest are cancelled.
// A good value for after is the operation's 95th percentile latency; if it is
// not positive, nothing is hedged.
//
// Hedges count towards p.Attempts and draw on p's budget like retries. Once an
// attempt has failed, Hedge adds no more until all have, and then waits as Do does.
//
// Each attempt runs in a goroutine of its own, which Hedge does not wait for.
// Every attempt's context ends when Hedge returns and the losers' results are
// dropped, so read and close any response inside op.
func Hedge[T any](ctx context.Context, p Policy, after time.Duration, op func(context.Context) (T, error)) (T, error) {
	ctx, cancel := withOptionalTimeout(ctx, p.Timeout)
	defer cancel()
	h := hedger[T]{loop: p.Start(ctx), after: after, op: op, results: make(chan result[T])}
	var zero T
	for {
		if err := h.launch(); err != nil {
			return zero, h.loop.finish(err)
		}
		r := h.await()
		if r.err == nil {
			h.loop.attempts = r.attempt // Observers are told which attempt won.
			return r.value, h.loop.finish(nil)
		}
		if err := h.loop.wait(r.err); err != nil {
			return zero, err
		}
	}
}

type hedger[T any] struct {
	loop    *Loop
	after   time.Duration
	op      func(context.Context) (T, error)
	results chan result[T]
	running int
}

type result[T any] struct {
	attempt int
	value   T
	err     error
}

// launch starts an attempt, or says why there can be none.
func (h *hedger[T]) launch() error {
	done, err := h.loop.admit()
	if err != nil {
		return err
	}
	h.running++
	ctx, r := h.loop.ctx, result[T]{attempt: h.loop.attempts}
	go func() {
		r.err = h.loop.try(ctx, func(ctx context.Context) (err error) {
			r.value, err = h.op(ctx)
			return err
		}, done)
		select {
		case h.results <- r:
		case <-ctx.Done():
		}
	}()
	return nil
}

// await hedges the running attempt until one succeeds, one fails for good, or
// all have failed. In the last case it returns the failure that asks for the
// longest wait.
func (h *hedger[T]) await() result[T] {
	var tick <-chan time.Time
	if h.after > 0 && !Retrying(h.loop.ctx) {
		ticker := time.NewTicker(h.after)
		defer ticker.Stop()
		tick = ticker.C
	}
	var failure result[T]
	for h.running > 0 {
		select {
		case <-h.loop.ctx.Done():
			return result[T]{err: h.loop.ctx.Err()}
		case <-tick:
			if !h.hedge() {
				tick = nil
			}
		case r := <-h.results:
			h.running--
			if r.err == nil {
				return r
			}
			if ended := h.loop.ctx.Err(); ended != nil && errors.Is(r.err, ended) {
				return r
			}
			if retryIf := h.loop.policy.RetryIf; IsPermanent(r.err) || retryIf != nil && !retryIf(r.err) {
				return r
			}
			if hintOf(r.err) >= hintOf(failure.err) {
				failure = r
			}
			h.loop.last = r.err
			tick = nil // A server that is failing needs no extra copies.
		}
	}
	return failure
}

// hedge starts one more attempt, if the policy, the budget and the breaker allow.
func (h *hedger[T]) hedge() bool {
	l := h.loop
	if l.attempts >= l.policy.Attempts || l.ctx.Err() != nil {
		return false
	}
	hooks := l.policy.attached()
	return hooks.spend(l.ctx, Event{Kind: Hedged, Attempt: l.attempts}) == nil && h.launch() == nil
}

func hintOf(err error) time.Duration {
	var hint *afterError
	if errors.As(err, &hint) {
		return max(hint.wait, 0)
	}
	return 0
}

func withOptionalTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if d > 0 {
		return context.WithTimeout(ctx, d)
	}
	return context.WithCancel(ctx)
}
