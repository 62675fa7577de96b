//go:build go1.25

// testing/synctest needs the timers of Go 1.23, which this module's go line turns off.
//go:debug asynctimerchan=0

package backoff_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	mathrand "math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

var (
	errFlaky = errors.New("flaky")
	errFatal = errors.New("fatal")
)

// seed makes the package's jitter repeatable for the rest of the test.
func seed(t *testing.T) {
	original := rand.Reader
	rand.Reader = &lockedReader{source: mathrand.NewChaCha8([32]byte{1})}
	t.Cleanup(func() { rand.Reader = original })
}

type lockedReader struct {
	mu     sync.Mutex
	source io.Reader
}

func (r *lockedReader) Read(b []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.source.Read(b)
}

// fake runs a subtest with seeded jitter, on a clock that moves only when every goroutine waits.
func fake(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		seed(t)
		synctest.Test(t, test)
	})
}

// A script is an operation that returns its errors in turn, repeats the last, and notes when it ran.
type script struct {
	errs  []error
	calls []time.Time
}

func returning(errs ...error) *script { return &script{errs: errs} }

func (s *script) run(context.Context) error {
	s.calls = append(s.calls, time.Now())
	return s.errs[min(len(s.calls), len(s.errs))-1]
}

// gap returns the wait that followed the given call, counted from 0.
func (s *script) gap(call int) time.Duration { return s.calls[call+1].Sub(s.calls[call]) }

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func within[T cmp.Ordered](t *testing.T, what string, got, low, high T) {
	t.Helper()
	if got < low || got > high {
		t.Fatalf("%s = %v, want between %v and %v", what, got, low, high)
	}
}

func matches(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Fatalf("error %v does not match %v", err, target)
		}
	}
}

func differs(t *testing.T, err, target error) {
	t.Helper()
	if errors.Is(err, target) {
		t.Fatalf("error %v matches %v", err, target)
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
