package avast3

import (
	"context"
	"time"

	"github.com/avast/retry-go"

	"example.com/libraries/remote"
)

func fixed(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.Delay(time.Second), retry.DelayType(retry.FixedDelay)) // want nojitter
}

// In this version no attempts means no call.
func noAttempts(s remote.Store) error {
	return retry.Do(func() error { return s.Put(context.Background(), "k") }, retry.Attempts(0))
}

func defaults(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") })
}
