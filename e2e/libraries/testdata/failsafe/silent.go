package failsafe

import (
	"context"
	"io"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	"github.com/failsafe-go/failsafe-go/timeout"

	"example.com/libraries/remote"
)

func jittered() retrypolicy.Builder[any] {
	return retrypolicy.NewBuilder[any]().WithBackoff(time.Second, time.Minute).WithJitterFactor(0.25)
}

func good(ctx context.Context, s remote.Store) error {
	return failsafe.With(jittered().Build()).Run(func() error { return s.Put(ctx, "k") })
}

func timed(s remote.Store) error {
	policy := jittered().WithMaxRetries(-1).WithMaxDuration(time.Minute).Build()
	return failsafe.With(policy).Run(func() error { return s.Put(context.Background(), "k") })
}

func underTimeout(s remote.Store) error {
	policy := jittered().WithMaxRetries(-1).Build()
	return failsafe.With(timeout.New[any](time.Minute), policy).Run(func() error { return s.Put(context.Background(), "k") })
}

func lastLimitWins(s remote.Store) error {
	policy := jittered().WithMaxAttempts(-1).WithMaxRetries(3).Build()
	return failsafe.With(policy).Run(func() error { return s.Put(context.Background(), "k") })
}

func narrowed(url string) error {
	return failsafe.With(jittered().HandleErrors(io.EOF).Build()).Run(func() error { return remote.Delete(url) })
}

func noRetryPolicy(url string) error {
	return failsafe.With(timeout.New[any](time.Minute)).Run(func() error { return remote.Delete(url) })
}

func callersExecutor(executor failsafe.Executor[any], url string) error {
	return executor.Run(func() error { return remote.Delete(url) })
}
