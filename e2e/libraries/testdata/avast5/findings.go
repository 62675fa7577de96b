package avast5

import (
	"context"
	"time"

	"github.com/avast/retry-go/v5"

	"example.com/libraries/remote"
)

func fixed(ctx context.Context, s remote.Store) error {
	return retry.New(retry.DelayType(retry.FixedDelay)).Do(func() error { return s.Put(ctx, "k") }) // want nojitter
}

func jitterOff(ctx context.Context, s remote.Store) (string, error) {
	return retry.NewWithData[string](retry.MaxJitter(0)).Do(func() (string, error) { return s.Get(ctx, "k") }) // want nojitter
}

type client struct {
	store   remote.Store
	retrier *retry.Retrier
}

func newClient(s remote.Store) *client {
	return &client{store: s, retrier: retry.New(retry.Attempts(0), retry.MaxDelay(time.Minute))}
}

func (c *client) put() error {
	return c.retrier.Do(func() error { return c.store.Put(context.Background(), "k") }) // want unbounded
}

func defaults(ctx context.Context, s remote.Store) error {
	return retry.New().Do(func() error { return s.Put(ctx, "k") })
}

func callersRetrier(r *retry.Retrier, url string) error {
	return r.Do(func() error { return remote.Delete(url) })
}

func forEver(s remote.Store) error {
	retrier := retry.New(
		retry.Attempts(0), // until it works
		retry.MaxDelay(time.Minute),
	)
	return retrier.Do(func() error { return s.Put(context.Background(), "k") }) // want unbounded
}
