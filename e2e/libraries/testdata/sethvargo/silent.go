package sethvargo

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/sethvargo/go-retry"

	"example.com/libraries/remote"
)

func jittered() retry.Backoff {
	return retry.WithMaxRetries(3, retry.WithJitterPercent(20, retry.NewExponential(time.Second)))
}

func put(ctx context.Context, s remote.Store) error {
	return retry.Do(ctx, jittered(), func(ctx context.Context) error { return retry.RetryableError(s.Put(ctx, "k")) })
}

// An error that is not marked is not retried, and put returns its own unmarked.
func notMarked(s remote.Store) error {
	return retry.Constant(context.Background(), time.Second, func(ctx context.Context) error { return put(ctx, s) })
}

func timed(s remote.Store) error {
	b := retry.WithMaxDuration(time.Minute, retry.WithFullJitter(retry.NewFibonacci(time.Second)))
	return retry.Do(context.Background(), b, func(ctx context.Context) error { return retry.RetryableError(s.Put(ctx, "k")) })
}

func ownPolicy(s remote.Store) error {
	b := retry.BackoffFunc(func() (time.Duration, bool) { return rand.N(time.Second), rand.N(10) == 0 })
	return retry.Do(context.Background(), b, func(ctx context.Context) error { return retry.RetryableError(s.Put(ctx, "k")) })
}

func poll(ctx context.Context, s remote.Store) error {
	return retry.Constant(ctx, time.Second, func(ctx context.Context) error {
		ready, err := s.Ready(ctx)
		if err != nil || ready {
			return err
		}
		return retry.RetryableError(errors.New("not yet"))
	})
}

func ownLoop(s remote.Store) error {
	b := jittered()
	for {
		err := s.Put(context.Background(), "k")
		if err == nil {
			return nil
		}
		next, stop := b.Next()
		if stop {
			return err
		}
		time.Sleep(next)
	}
}
