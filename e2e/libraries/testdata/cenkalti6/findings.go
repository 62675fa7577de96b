package cenkalti6

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v6"

	"example.com/libraries/remote"
)

func constantForEver(s remote.Store) (string, error) {
	ctx := context.Background()
	return backoff.Retry(ctx, // want nojitter unbounded
		func() (string, error) { return s.Get(ctx, "k") },
		backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)),
		backoff.WithMaxElapsedTime(0),
	)
}

func jitteredAndCounted(ctx context.Context, s remote.Store) (string, error) {
	get := func() (string, error) { return s.Get(ctx, "k") }
	return backoff.Retry(ctx, get, backoff.WithBackOff(backoff.NewExponentialBackOff()), backoff.WithMaxTries(3))
}
