package cenkalti5

import (
	"context"
	"errors"
	"net/http"
	"time"

	older "github.com/cenkalti/backoff/v4"
	"github.com/cenkalti/backoff/v5"

	"example.com/libraries/remote"
)

func constant(ctx context.Context, s remote.Store, pause time.Duration) (string, error) {
	get := func() (string, error) { return s.Get(ctx, "k") }
	return backoff.Retry(ctx, get, backoff.WithBackOff(backoff.NewConstantBackOff(pause))) // want nojitter
}

func forEver(s remote.Store) (string, error) {
	ctx := context.Background()
	return backoff.Retry(ctx, func() (string, error) { return s.Get(ctx, "k") }, backoff.WithMaxElapsedTime(0)) // want unbounded
}

func optionsInSlice(ctx context.Context, s remote.Store, tries uint) (string, error) {
	options := []backoff.RetryOption{backoff.WithBackOff(&backoff.ZeroBackOff{})}
	if tries > 0 {
		options = append(options, backoff.WithMaxTries(tries))
	}
	return backoff.Retry(ctx, func() (string, error) { return s.Get(ctx, "k") }, options...) // want nodelay
}

// Each major version knows only its own mark.
func markOfOtherVersion(ctx context.Context, url string) (int, error) {
	return backoff.Retry(ctx, func() (int, error) { // want retry4xx
		resp, err := http.Get(url)
		if err != nil {
			return 0, err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 400 {
			return 0, older.Permanent(errors.New(resp.Status))
		}
		return resp.StatusCode, remote.Read(resp)
	})
}
