package sethvargo

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/sethvargo/go-retry"

	"example.com/libraries/remote"
)

func noJitterByDefault(ctx context.Context, s remote.Store) error {
	b := retry.NewExponential(time.Second)
	b = retry.WithCappedDuration(time.Minute, b)
	return retry.Do(ctx, retry.WithMaxRetries(5, b), func(ctx context.Context) error { // want nojitter
		return retry.RetryableError(s.Put(ctx, "k"))
	})
}

func shorthand(ctx context.Context, s remote.Store) error {
	return retry.Fibonacci(ctx, time.Second, func(ctx context.Context) error { // want nojitter
		return retry.RetryableError(s.Put(ctx, "k"))
	})
}

func noLimitByDefault(s remote.Store) (string, error) {
	return retry.DoValue(context.Background(), retry.NewConstant(time.Second), func(ctx context.Context) (string, error) { // want nojitter unbounded
		value, err := s.Get(ctx, "k")
		return value, retry.RetryableError(err)
	})
}

type locker struct {
	store  remote.Store
	policy retry.Backoff
}

func newLocker(s remote.Store, tries uint64, pause time.Duration) *locker {
	return &locker{store: s, policy: retry.WithMaxRetries(tries, retry.NewConstant(pause))}
}

func (l *locker) policyInField(ctx context.Context) error {
	return retry.Do(ctx, l.policy, func(ctx context.Context) error { // want nojitter
		return retry.RetryableError(l.store.Put(ctx, "k"))
	})
}

func everyStatus(ctx context.Context, url string) error {
	return retry.Do(ctx, jittered(), func(context.Context) error { // want retry4xx
		resp, err := http.Get(url)
		if err != nil {
			return retry.RetryableError(err)
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return retry.RetryableError(errors.New(resp.Status))
		}
		return remote.Read(resp)
	})
}
