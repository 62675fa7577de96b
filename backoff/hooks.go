package backoff

import (
	"context"
	"errors"
	"strconv"
	"time"
)

// WithBudget returns a copy of p whose calls count towards b, and whose retries
// and hedges need b's leave. A nil b removes the budget.
func (p Policy) WithBudget(b *Budget) Policy {
	h := p.attached()
	h.budget = b
	p.hooks = &h
	return p
}

// WithBreaker returns a copy of p that asks a circuit breaker before each
// attempt. If allow returns an error the retry ends, with an error that matches
// both it and [ErrExhausted]. Otherwise done is given the attempt's result, or
// an error if the attempt panics.
//
// The Allow method of sony/gobreaker's TwoStepCircuitBreaker fits as it is.
// A [Loop] makes no attempts itself, so it does not ask the breaker.
func (p Policy) WithBreaker(allow func() (done func(error), err error)) Policy {
	h := p.attached()
	h.allow = allow
	p.hooks = &h
	return p
}

// WithObserver returns a copy of p that reports to observe, in place of any
// earlier observer. Events arrive in order on the goroutine that made the call,
// with a context derived from the call's, so observe must be quick, and safe
// for concurrent use if p is shared.
//
// A [Loop] sees only failures, so it reports neither [Attempted] nor [Succeeded].
func (p Policy) WithObserver(observe func(context.Context, Event)) Policy {
	h := p.attached()
	h.observe = observe
	p.hooks = &h
	return p
}

// An Event is one step of a retry.
type Event struct {
	Kind EventKind
	// Attempt is the attempt that the event is about, counted from 1.
	// It is 0 if the call ended before its first attempt.
	Attempt int
	// Err is the attempt's error for Retried, and the call's for Exhausted and Failed.
	Err error
	// Delay is the coming wait, for Retried.
	Delay time.Duration
}

// An EventKind says what happened. Each call ends with exactly one of
// Succeeded, Exhausted and Failed.
type EventKind int

const (
	// Attempted means that an attempt is starting.
	Attempted EventKind = iota + 1
	// Retried means that an attempt failed and a wait is starting. It used one retry of the budget.
	Retried
	// Hedged means that an attempt is slow and another may join it. It used one retry of the budget.
	Hedged
	// Succeeded means that an attempt succeeded.
	Succeeded
	// Exhausted means that the call ended with [ErrExhausted].
	Exhausted
	// Failed means that the call was cancelled, or met an error that it does not retry.
	Failed
)

var kindNames = [...]string{
	Attempted: "attempted",
	Retried:   "retried",
	Hedged:    "hedged",
	Succeeded: "succeeded",
	Exhausted: "exhausted",
	Failed:    "failed",
}

// String returns the kind's name in lower case, for logs and metric labels.
func (k EventKind) String() string {
	if k < Attempted || k > Failed {
		return "EventKind(" + strconv.Itoa(int(k)) + ")"
	}
	return kindNames[k]
}

// attachments implements hooks. Any field may be nil.
type attachments struct {
	budget  *Budget
	allow   func() (func(error), error)
	observe func(context.Context, Event)
}

func (p Policy) attached() attachments {
	if h, ok := p.hooks.(*attachments); ok {
		return *h
	}
	return attachments{}
}

func (h *attachments) started(ctx context.Context) {
	// Under an outer retry this call may itself be a retry, which must earn nothing.
	if h.budget != nil && !Retrying(ctx) {
		h.budget.deposit()
	}
}

func (h *attachments) attempting(ctx context.Context, attempt int) (done func(error), refusal error) {
	if h.allow != nil {
		if done, refusal = h.allow(); refusal != nil {
			return nil, refusal
		}
	}
	h.report(ctx, Event{Kind: Attempted, Attempt: attempt})
	return done, nil
}

func (h *attachments) retrying(ctx context.Context, attempt int, err error, delay time.Duration) error {
	return h.spend(ctx, Event{Kind: Retried, Attempt: attempt, Err: err, Delay: delay})
}

func (h *attachments) spend(ctx context.Context, e Event) error {
	if h.budget != nil && !h.budget.withdraw() {
		return ErrOverBudget
	}
	h.report(ctx, e)
	return nil
}

func (h *attachments) finished(ctx context.Context, attempts int, err error) {
	kind := Failed
	if err == nil {
		kind = Succeeded
	} else if errors.Is(err, ErrExhausted) {
		kind = Exhausted
	}
	h.report(ctx, Event{Kind: kind, Attempt: attempts, Err: err})
}

func (h *attachments) report(ctx context.Context, e Event) {
	if h.observe != nil {
		h.observe(ctx, e)
	}
}
