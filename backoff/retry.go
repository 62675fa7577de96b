package backoff

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Do calls op until it succeeds, fails permanently, or the policy or ctx ends
// the retry. It does not wait after the last attempt, does not begin a wait
// that would outlast the deadline, and does not call op once ctx has ended.
//
// The error matches op's last error with [errors.Is], and also [ErrExhausted]
// or the context's error, as the case may be. Running out of time is both.
//
// With a timeout set, op's context ends when op returns: read any response inside op.
func (p Policy) Do(ctx context.Context, op func(context.Context) error) error {
	if p.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.Timeout)
		defer cancel()
	}
	var l Loop
	l.start(ctx, &p)
	for {
		done, err := l.admit()
		if err != nil {
			return l.finish(err)
		}
		if err = l.try(ctx, op, done); err == nil {
			return l.finish(nil)
		}
		if err = l.wait(err); err != nil {
			return err
		}
	}
}

// A Loop paces one run of a retry loop that makes its own attempts.
// It is not safe for concurrent use.
type Loop struct {
	policy   Policy
	ctx      context.Context
	deadline time.Time     // of Policy.Timeout, or zero
	attempts int           // made so far
	delay    time.Duration // the last one drawn
	last     error
}

// Start begins a run of a loop that calls [Loop.Wait] after each failure.
// The attempts are the caller's, so AttemptTimeout and OneLayer do not apply,
// and Timeout stops further attempts but interrupts none.
func (p Policy) Start(ctx context.Context) *Loop {
	l := new(Loop)
	l.start(ctx, &p)
	return l
}

// Wait records that an attempt failed with err, which may be nil. If another
// attempt is due, it sleeps until then and returns nil. Otherwise it returns
// the error that [Policy.Do] would.
func (l *Loop) Wait(err error) error {
	l.attempts++
	return l.wait(err)
}

// hooks lets budgets, breakers and observers take part in a retry.
type hooks interface {
	started(ctx context.Context)
	attempting(ctx context.Context, attempt int) (done func(error), refusal error)
	retrying(ctx context.Context, attempt int, err error, delay time.Duration) (refusal error)
	finished(ctx context.Context, attempts int, err error)
}

func (l *Loop) start(ctx context.Context, p *Policy) {
	l.policy, l.ctx = p.withDefaults(), ctx
	if p.Timeout > 0 {
		l.deadline = time.Now().Add(p.Timeout)
	}
	if p.hooks != nil {
		p.hooks.started(ctx)
	}
}

// admit counts another attempt, or says why there can be none.
// If done is not nil, it must be given the attempt's result.
func (l *Loop) admit() (done func(error), err error) {
	if err = l.ctx.Err(); err != nil {
		return nil, l.interrupted(err)
	}
	if l.policy.hooks != nil {
		if done, err = l.policy.hooks.attempting(l.ctx, l.attempts+1); err != nil {
			return nil, l.exhausted(err)
		}
	}
	l.attempts++
	return done, nil
}

var errPanicked = errors.New("attempt panicked")

func (l *Loop) try(ctx context.Context, op func(context.Context) error, done func(error)) error {
	if l.policy.OneLayer {
		ctx = WithRetrying(ctx)
	}
	if l.policy.AttemptTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, l.policy.AttemptTimeout)
		defer cancel()
	}
	err := errPanicked
	if done != nil {
		defer func() { done(err) }()
	}
	err = op(ctx)
	return err
}

func (l *Loop) wait(err error) error {
	delay, err := l.plan(err)
	if err != nil {
		return l.finish(err)
	}
	if err = Sleep(l.ctx, delay); err != nil {
		return l.finish(l.interrupted(err))
	}
	return nil
}

// plan returns the wait that follows a failure, or the error that ends the retry.
func (l *Loop) plan(err error) (time.Duration, error) {
	p := &l.policy
	ended := l.ctx.Err()
	if ended != nil && errors.Is(err, ended) {
		// The context cut this attempt short, so the one before says what is wrong.
		return 0, l.interrupted(err)
	}
	l.last = err
	switch {
	case IsPermanent(err):
		return 0, err
	case ended != nil:
		return 0, l.interrupted(ended)
	case err != nil && (Retrying(l.ctx) || p.RetryIf != nil && !p.RetryIf(err)):
		return 0, err
	case l.attempts >= p.Attempts || Retrying(l.ctx):
		return 0, l.exhausted(ErrExhausted)
	}

	l.delay = p.draw(l.attempts-1, l.delay)
	delay := l.delay
	var hint *afterError
	if errors.As(err, &hint) {
		if hint.wait > p.MaxRetryAfter {
			return 0, l.exhausted(fmt.Errorf("asked to wait %v (limit %v)", hint.wait, p.MaxRetryAfter))
		}
		delay = notBefore(hint.wait, delay)
	}
	if delay >= l.timeLeft() {
		return 0, l.exhausted(context.DeadlineExceeded)
	}
	if p.hooks != nil {
		if refusal := p.hooks.retrying(l.ctx, l.attempts, err, delay); refusal != nil {
			return 0, l.exhausted(refusal)
		}
	}
	return delay, nil
}

func (l *Loop) timeLeft() time.Duration {
	left := forever
	if deadline, ok := l.ctx.Deadline(); ok {
		left = time.Until(deadline)
	}
	if !l.deadline.IsZero() {
		left = shorter(left, time.Until(l.deadline))
	}
	return left
}

func (l *Loop) exhausted(reason error) error {
	return &stopError{attempts: l.attempts, exhausted: true, reason: reason, last: l.last}
}

func (l *Loop) interrupted(reason error) error {
	if l.attempts == 0 {
		return reason
	}
	late := errors.Is(reason, context.DeadlineExceeded)
	return &stopError{attempts: l.attempts, exhausted: late, reason: reason, last: l.last}
}

func (l *Loop) finish(err error) error {
	if l.policy.hooks != nil {
		l.policy.hooks.finished(l.ctx, l.attempts, err)
	}
	return err
}

type retryingKey struct{}

// WithRetrying returns a context which says that a caller will retry. Every
// retry in this package makes a single attempt under it.
func WithRetrying(ctx context.Context) context.Context {
	return context.WithValue(ctx, retryingKey{}, true)
}

// Retrying reports whether ctx says that a caller will retry.
func Retrying(ctx context.Context) bool {
	return ctx.Value(retryingKey{}) != nil
}
