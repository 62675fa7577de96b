package avast4

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/avast/retry-go/v4"

	"example.com/libraries/remote"
)

func defaults(url string) error { return retry.Do(func() error { return get(url) }) }

// The default's random term remains.
func noFixedTerm(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.Delay(0))
}

func combined(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.DelayType(retry.CombineDelay(retry.FixedDelay, retry.RandomDelay)))
}

func fullJitter(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.DelayType(retry.FullJitterBackoffDelay), retry.MaxJitter(0))
}

func ownJitter(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.DelayType(func(n uint, err error, c *retry.Config) time.Duration {
		return retry.BackOffDelay(n, err, c) + rand.N(time.Second)
	}))
}

func serverDictates(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.DelayType(func(_ uint, err error, _ *retry.Config) time.Duration {
		return err.(*limited).after
	}))
}

func callersDelay(ctx context.Context, s remote.Store, delay retry.DelayTypeFunc) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.DelayType(delay))
}

func callersOptions(ctx context.Context, s remote.Store, options ...retry.Option) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, append(common(ctx), options...)...)
}

func laterOptionWins(s remote.Store) error {
	return retry.Do(func() error { return s.Put(context.Background(), "k") }, append(patient, retry.Attempts(3))...)
}

func endedByContext(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.Attempts(0), retry.Context(ctx))
}

func markIsTested(url string) error {
	return retry.Do(func() error { return get(url) }, retry.RetryIf(func(err error) bool {
		return retry.IsRecoverable(err) && !errors.Is(err, context.Canceled)
	}))
}

func oneErrorOnly(url string) error {
	return retry.Do(func() error { return remote.Delete(url) }, retry.RetryIf(func(err error) bool { return errors.Is(err, io.EOF) }))
}

func once(url string) error {
	return retry.Do(func() error { return remote.Delete(url) }, retry.Attempts(1), retry.DelayType(retry.FixedDelay))
}

func hookWaits(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") },
		retry.Delay(0), retry.DelayType(retry.FixedDelay), retry.OnRetry(func(uint, error) { remote.Pause() }))
}

func hookRewinds(url string, body io.ReadSeeker) error {
	return retry.Do(func() error {
		req, err := http.NewRequest(http.MethodPut, url, body)
		if err != nil {
			return err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}, retry.OnRetry(func(uint, error) { body.Seek(0, io.SeekStart) }))
}

func limitIsASetting(s remote.Store, attempts uint) error {
	options := []retry.Option{retry.UntilSucceeded()}
	if attempts > 0 {
		options = append(options, retry.Attempts(attempts))
	}
	return retry.Do(func() error { return s.Put(context.Background(), "k") }, options...)
}
