// Package backoff retries failed operations without making an outage worse.
//
// A [Policy] says how often to try and how long to wait. Its zero value makes
// up to five attempts, with jittered exponential waits between them:
//
//	err := backoff.Policy{}.Do(ctx, func(ctx context.Context) error {
//		return send(ctx, msg)
//	})
//
// Mark an error [Permanent] to stop at once, and test the result for
// [ErrExhausted] to fall back. [Policy.Tx] retries a whole transaction, and
// [CheckResponse] turns an HTTP response into the right kind of error.
//
// To keep a loop of your own, use [Policy.Start], or only the pieces it lacks:
// [Exponential], [Jitter] and [Sleep].
package backoff

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"math"
	"time"
)

const (
	defaultBase          = 100 * time.Millisecond
	defaultMax           = 30 * time.Second
	defaultAttempts      = 5
	defaultMaxRetryAfter = time.Minute

	forever time.Duration = math.MaxInt64
)

// A Policy says how to retry. It holds no state, so one value can serve any
// number of calls and goroutines. A zero or negative field means its default.
type Policy struct {
	// Attempts is the most calls to make, including the first. The default is 5.
	Attempts int
	// Base is the window from which the first wait is drawn. The window doubles
	// after each failure. The default is 100 ms.
	Base time.Duration
	// Max is the ceiling of the window. The default is 30 s, or Base if that is longer.
	Max time.Duration
	// Jitter is how a wait is drawn. The default is FullJitter.
	Jitter Strategy
	// Timeout limits all attempts and waits together. The default is no limit.
	Timeout time.Duration
	// AttemptTimeout limits each attempt. The default is no limit.
	AttemptTimeout time.Duration
	// MaxRetryAfter is the longest wait that a server may ask for (see [After]).
	// A longer one ends the retry. The default is one minute.
	MaxRetryAfter time.Duration
	// RetryIf, if set, limits retries to the errors it accepts.
	// It cannot override [Permanent].
	RetryIf func(error) bool
	// OneLayer marks each attempt's context with [WithRetrying], so that
	// retries nested in it make one attempt and do not multiply.
	OneLayer bool

	hooks hooks
}

// A Strategy is a way to randomise waits.
type Strategy int

const (
	// FullJitter draws from the whole window. It makes the fewest calls under contention.
	FullJitter Strategy = iota
	// EqualJitter draws from the upper half of the window, so no wait is very short.
	EqualJitter
	// DecorrelatedJitter draws between Base and three times the previous wait.
	DecorrelatedJitter
)

// Delay returns a random wait to follow the given attempt, counted from 0.
// It is never negative and never above p.Max.
func (p Policy) Delay(attempt int) time.Duration {
	p = p.withDefaults()
	var d time.Duration
	if p.Jitter == DecorrelatedJitter {
		// Draw the earlier waits too. After 64, further ones change little.
		for i := 0; i < attempt && i < 64; i++ {
			d = p.draw(i, d)
		}
	}
	return p.draw(attempt, d)
}

// draw applies the ceiling before the jitter: the other way round, every late
// wait would equal the ceiling and clients would fall back into step.
func (p *Policy) draw(attempt int, previous time.Duration) time.Duration {
	switch p.Jitter {
	case DecorrelatedJitter:
		window := p.Max
		if previous = longer(previous, p.Base); previous <= p.Max/3 {
			window = 3 * previous
		}
		return between(shorter(p.Base, window/2), window)
	case EqualJitter:
		window := doubled(p.Base, attempt, p.Max)
		return between(window/2, window)
	default:
		return between(0, doubled(p.Base, attempt, p.Max))
	}
}

func (p Policy) withDefaults() Policy {
	if p.Attempts <= 0 {
		p.Attempts = defaultAttempts
	}
	if p.Base <= 0 {
		p.Base = defaultBase
	}
	if p.Max <= 0 {
		p.Max = longer(defaultMax, p.Base)
	}
	if p.MaxRetryAfter <= 0 {
		p.MaxRetryAfter = defaultMaxRetryAfter
	}
	return p
}

// Exponential returns a random wait to follow the given attempt, counted from
// 0. On average it is base after attempt 0 and doubles from there, up to 30 s
// or base, whichever is longer. The spread is that of [Jitter].
func Exponential(base time.Duration, attempt int) time.Duration {
	return Jitter(doubled(longer(base, 0), attempt, longer(defaultMax, base)))
}

// Jitter returns a random duration between half of d and one and a half times
// d. Its mean is d, so it spreads clients out without changing their patience.
func Jitter(d time.Duration) time.Duration {
	if d <= 0 {
		return 0
	}
	spread := shorter(d/2, forever-d)
	return between(d-spread, d+spread)
}

// Sleep waits for d, or until ctx ends, and returns ctx.Err().
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
	return ctx.Err()
}

// doubled returns base doubled n times, or ceiling if that is less.
func doubled(base time.Duration, n int, ceiling time.Duration) time.Duration {
	if n < 0 {
		n = 0
	}
	if base > ceiling>>n {
		return ceiling
	}
	return base << n
}

func between(low, high time.Duration) time.Duration {
	var b [8]byte
	fillRandom(b[:])
	fraction := float64(binary.BigEndian.Uint64(b[:])>>11) / (1 << 53)
	return low + time.Duration(fraction*float64(high-low))
}

// fillRandom uses crypto/rand because a program that seeds math/rand with a
// constant would make all its replicas wait alike.
func fillRandom(b []byte) {
	if _, err := rand.Read(b); err != nil {
		panic(err) // The system has no random source. Go 1.24 and later abort by themselves.
	}
}

// shorter and longer stand in for min and max, which need Go 1.21.
func shorter(a, b time.Duration) time.Duration {
	if a < b {
		return a
	}
	return b
}

func longer(a, b time.Duration) time.Duration {
	if a > b {
		return a
	}
	return b
}
