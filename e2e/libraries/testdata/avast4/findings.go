package avast4

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/avast/retry-go/v4"

	"example.com/libraries/remote"
)

func jitterIsInert(ctx context.Context, s remote.Store) error {
	return retry.Do( // want nojitter
		func() error { return s.Put(ctx, "k") },
		retry.DelayType(retry.BackOffDelay),
		retry.MaxJitter(200*time.Millisecond),
	)
}

// RandomDelay panics when MaxJitter is zero, so this one gets no fix.
func jitterMayBeZero(ctx context.Context, s remote.Store, jitter time.Duration) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.DelayType(retry.FixedDelay), retry.MaxJitter(jitter)) // want nojitter
}

func ownDelay(ctx context.Context, s remote.Store) error {
	return retry.Do( // want nojitter
		func() error { return s.Put(ctx, "k") },
		retry.Delay(15*time.Second),
		retry.DelayType(func(n uint, err error, config *retry.Config) time.Duration {
			return retry.BackOffDelay(n, err, config)
		}),
	)
}

type limited struct{ after time.Duration }

func (*limited) Error() string { return "rate limited" }

func fixedBesideServers(ctx context.Context, s remote.Store) error {
	return retry.Do( // want nojitter
		func() error { return s.Put(ctx, "k") },
		retry.DelayType(func(_ uint, err error, _ *retry.Config) time.Duration {
			var l *limited
			if errors.As(err, &l) {
				return l.after
			}
			return 3 * time.Second
		}),
	)
}

func optionsInSlice(ctx context.Context, s remote.Store, pause time.Duration) (string, error) {
	options := []retry.Option{retry.DelayType(retry.FixedDelay), retry.LastErrorOnly(true)}
	if pause > 0 {
		options = append(options, retry.Delay(pause))
	}
	return retry.DoWithData(func() (string, error) { return s.Get(ctx, "k") }, options...) // want nojitter
}

var patient = []retry.Option{retry.Attempts(0), retry.MaxDelay(time.Minute)}

func optionsInVariable(s remote.Store) error {
	return retry.Do(func() error { return s.Put(context.Background(), "k") }, patient...) // want unbounded
}

type client struct {
	store   remote.Store
	options []retry.Option
}

func newClient(s remote.Store) *client {
	return &client{store: s, options: []retry.Option{retry.DelayType(retry.FixedDelay), retry.Attempts(3)}}
}

func (c *client) optionsInField(ctx context.Context) error {
	return retry.Do(func() error { return c.store.Put(ctx, "k") }, c.options...) // want nojitter
}

func common(ctx context.Context) []retry.Option {
	return []retry.Option{retry.Context(ctx), retry.DelayType(retry.BackOffDelay)}
}

func optionsFromFunction(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, common(ctx)...) // want nojitter
}

func untilSucceeded(s remote.Store) error {
	return retry.Do(func() error { return s.Put(context.Background(), "k") }, retry.UntilSucceeded(), retry.MaxDelay(time.Minute)) // want unbounded
}

func noPause(ctx context.Context, s remote.Store) error {
	return retry.Do(func() error { return s.Put(ctx, "k") }, retry.Delay(0), retry.DelayType(retry.FixedDelay)) // want nodelay
}

func everyStatus(url string) error {
	return retry.Do(func() error { // want retry4xx
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 400 {
			return fmt.Errorf("get: %s", resp.Status)
		}
		return remote.Read(resp)
	})
}

func get(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return retry.Unrecoverable(errors.New(resp.Status))
	}
	return remote.Read(resp)
}

// With a limit on attempts, RetryIf takes the place of the test for Unrecoverable.
func markIsIgnored(url string) error {
	return retry.Do(func() error { return get(url) }, retry.RetryIf(func(err error) bool { // want retry4xx
		return !errors.Is(err, context.Canceled)
	}))
}

func errorIsOnlyLogged(s remote.Store) {
	if err := retry.Do(func() error { return s.Put(context.Background(), "k") }, retry.Attempts(0), retry.MaxDelay(time.Minute)); err != nil { // want unbounded
		fmt.Println(err)
	}
}
