package cenkalti4

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"

	"example.com/libraries/remote"
)

func constant(ctx context.Context, s remote.Store) error {
	put := func() error { return s.Put(ctx, "k") }
	return backoff.Retry(put, backoff.WithMaxRetries(backoff.NewConstantBackOff(time.Second), 5)) // want nojitter
}

func randomisationOff(ctx context.Context, s remote.Store) (string, error) {
	b := backoff.NewExponentialBackOff()
	b.RandomizationFactor = 0
	return backoff.RetryWithData(func() (string, error) { return s.Get(ctx, "k") }, b) // want nojitter
}

func literal(ctx context.Context, s remote.Store) error {
	b := &backoff.ExponentialBackOff{
		InitialInterval: time.Second,
		Multiplier:      2,
		MaxInterval:     time.Minute,
		MaxElapsedTime:  time.Hour,
		Stop:            backoff.Stop,
		Clock:           backoff.SystemClock,
	}
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, b) // want nojitter
}

func forEver(s remote.Store) error {
	b := backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(0))
	return backoff.Retry(func() error { return s.Put(context.Background(), "k") }, b) // want unbounded
}

func forEverAndIgnored(s remote.Store) {
	b := backoff.NewExponentialBackOff()
	b.MaxElapsedTime = 0
	_ = backoff.Retry(func() error { return s.Put(context.Background(), "k") }, b) // want unbounded
}

func zero(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, backoff.WithMaxRetries(&backoff.ZeroBackOff{}, 5)) // want nodelay
}

func everyStatus(url string) error {
	return backoff.Retry(func() error { // want retry4xx
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return fmt.Errorf("get: %s", resp.Status)
		}
		return remote.Read(resp)
	}, backoff.NewExponentialBackOff())
}

func post(url, order string) error {
	return backoff.Retry(func() error { // want nonidempotent
		resp, err := http.Post(url+"/orders", "text/plain", strings.NewReader(order))
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}, backoff.NewExponentialBackOff())
}

// The policy's fault stands once, in the wrapper. The operation's stands at the call.
func withRetry(op func() error) error {
	return backoff.Retry(op, backoff.WithMaxRetries(backoff.NewConstantBackOff(2*time.Minute), 2)) // want nojitter
}

func throughWrapper(url string) error {
	return withRetry(func() error { return remote.Delete(url) }) // want retry4xx
}

func inner(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 2))
}

func outer(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error { return inner(ctx, s) }, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 3)) // want nestedretry:"4 × 3 = 12"
}

var shared = backoff.NewConstantBackOff(time.Second)

// An exponential policy has a state, which goroutines could not share.
func sharedPolicy(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, backoff.WithContext(shared, ctx)) // want nojitter
}

func twoFixes(s remote.Store) error {
	if err := backoff.Retry(func() error { return s.Put(context.Background(), "k") }, backoff.NewConstantBackOff(time.Second)); err != nil { // want nojitter unbounded
		return fmt.Errorf("put: %w", err)
	}
	return nil
}

func literalOnOneLine(ctx context.Context, s remote.Store) error {
	retry := backoff.WithMaxRetries(&backoff.ExponentialBackOff{InitialInterval: time.Second, Clock: backoff.SystemClock}, 3)
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, retry) // want nojitter
}

func bodyReadOnce(url, order string) error {
	body := strings.NewReader(order)
	return backoff.Retry(func() error { // want bodyreuse
		req, err := http.NewRequest(http.MethodPut, url, body)
		if err != nil {
			return err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}, backoff.NewExponentialBackOff())
}
