package cenkalti5

import (
	"context"
	"errors"
	"net/http"

	"github.com/cenkalti/backoff/v5"

	"example.com/libraries/remote"
)

func defaults(s remote.Store) (string, error) {
	return backoff.Retry(context.Background(), func() (string, error) { return s.Get(context.Background(), "k") })
}

func counted(s remote.Store) (string, error) {
	get := func() (string, error) { return s.Get(context.Background(), "k") }
	return backoff.Retry(context.Background(), get, backoff.WithMaxElapsedTime(0), backoff.WithMaxTries(5))
}

func callersOptions(s remote.Store, options ...backoff.RetryOption) (string, error) {
	get := func() (string, error) { return s.Get(context.Background(), "k") }
	return backoff.Retry(context.Background(), get, append([]backoff.RetryOption{backoff.WithMaxElapsedTime(0)}, options...)...)
}

func marksStatuses(ctx context.Context, url string) (int, error) {
	return backoff.Retry(ctx, func() (int, error) {
		resp, err := http.Get(url)
		if err != nil {
			return 0, err
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests {
			return 0, backoff.RetryAfter(3)
		}
		if resp.StatusCode >= 400 {
			return 0, backoff.Permanent(errors.New(resp.Status))
		}
		return resp.StatusCode, remote.Read(resp)
	})
}
