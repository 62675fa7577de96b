package gax

import (
	"context"
	"net/http"
	"time"

	"github.com/googleapis/gax-go/v2"
	"google.golang.org/grpc/codes"

	"example.com/libraries/remote"
)

func onUnavailable() gax.Retryer {
	return gax.OnCodes([]codes.Code{codes.Unavailable}, gax.Backoff{Initial: time.Second})
}

// The library's retryers never count attempts.
func forEver(s remote.Store) error {
	put := func(ctx context.Context, _ gax.CallSettings) error { return s.Put(ctx, "k") }
	return gax.Invoke(context.Background(), put, gax.WithRetry(onUnavailable)) // want unbounded
}

func hopelessCode(ctx context.Context, s remote.Store) error {
	put := func(ctx context.Context, _ gax.CallSettings) error { return s.Put(ctx, "k") }
	return gax.Invoke(ctx, put, gax.WithRetry(func() gax.Retryer { // want retry4xx:"InvalidArgument"
		return gax.OnCodes([]codes.Code{codes.Unavailable, codes.InvalidArgument}, gax.Backoff{})
	}))
}

func hopelessStatus(ctx context.Context, s remote.Store) error {
	put := func(ctx context.Context, _ gax.CallSettings) error { return s.Put(ctx, "k") }
	return gax.Invoke(ctx, put, gax.WithRetry(func() gax.Retryer { // want retry4xx:"400"
		return gax.OnHTTPCodes(gax.Backoff{}, http.StatusBadRequest, http.StatusServiceUnavailable)
	}))
}

func timed(s remote.Store) error {
	put := func(ctx context.Context, _ gax.CallSettings) error { return s.Put(ctx, "k") }
	return gax.Invoke(context.Background(), put, gax.WithRetry(onUnavailable), gax.WithTimeout(time.Minute))
}

func noRetryer(url string) error {
	return gax.Invoke(context.Background(), func(context.Context, gax.CallSettings) error { return remote.Delete(url) })
}

type counting struct{ left int }

func (c *counting) Retry(error) (time.Duration, bool) { c.left--; return time.Second, c.left > 0 }

func ownRetryer(s remote.Store) error {
	put := func(ctx context.Context, _ gax.CallSettings) error { return s.Put(ctx, "k") }
	return gax.Invoke(context.Background(), put, gax.WithRetry(func() gax.Retryer { return &counting{3} }))
}

func ownLoop(ctx context.Context, s remote.Store) error {
	var b gax.Backoff
	for s.Put(ctx, "k") != nil {
		if err := gax.Sleep(ctx, b.Pause()); err != nil {
			return err
		}
	}
	return nil
}
