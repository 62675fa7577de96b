package backoff

import (
	"errors"
	"fmt"
	"time"
)

// ErrExhausted matches, with [errors.Is], the error of a retry that gave up on
// a failure that might yet pass: it ran out of attempts or time, or was refused
// another try. The last attempt's error matches too. A permanent failure or a
// cancellation is not exhaustion.
var ErrExhausted = errors.New("retries exhausted")

// Permanent marks err as a failure that another attempt cannot cure. The mark
// survives wrapping and stays on the error that a retry returns, so enclosing
// retries stop too. Permanent(nil) is nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return &permanentError{err}
}

// IsPermanent reports whether err, or an error it wraps, is marked [Permanent].
func IsPermanent(err error) bool {
	var permanent *permanentError
	return errors.As(err, &permanent)
}

type permanentError struct{ error }

func (e *permanentError) Unwrap() error { return e.error }

// After marks err as a failure that must not be retried sooner than d, as when
// a server says when to come back. After(nil, d) is nil.
func After(err error, d time.Duration) error {
	if err == nil {
		return nil
	}
	return &afterError{err, d}
}

type afterError struct {
	error
	wait time.Duration
}

func (e *afterError) Unwrap() error { return e.error }

// notBefore returns delay, unless the server asked for longer. Then it adds up
// to a tenth to the hint, so that clients told the same time do not return as one.
func notBefore(hint, delay time.Duration) time.Duration {
	if hint <= 0 || hint <= delay {
		return delay
	}
	return hint + between(0, shorter(hint/10, forever-hint))
}

// A stopError holds both why a retry ended and what had gone wrong.
type stopError struct {
	attempts  int
	exhausted bool
	reason    error
	last      error // nil if no attempt returned an error
}

func (e *stopError) Error() string {
	unit := "attempts"
	if e.attempts == 1 {
		unit = "attempt"
	}
	text := fmt.Sprintf("%v after %d %s", e.reason, e.attempts, unit)
	if e.last == nil {
		return text
	}
	return text + ": " + e.last.Error()
}

func (e *stopError) Unwrap() error { return e.last }

func (e *stopError) Is(target error) bool {
	return e.exhausted && target == ErrExhausted || errors.Is(e.reason, target)
}
