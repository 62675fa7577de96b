package cenkalti4

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/cenkalti/backoff/v4"

	"example.com/libraries/remote"
)

func defaults(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, backoff.NewExponentialBackOff())
}

func endedByContext(ctx context.Context, s remote.Store) error {
	b := backoff.NewExponentialBackOff()
	b.MaxElapsedTime = 0
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, backoff.WithContext(b, ctx))
}

func countedByCallback(s remote.Store) error {
	tries := 0
	return backoff.Retry(func() error {
		err := s.Put(context.Background(), "k")
		if tries++; err != nil && tries >= 5 {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(0)))
}

func callersPolicy(ctx context.Context, s remote.Store, b backoff.BackOff) error {
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, b)
}

func settings(ctx context.Context, s remote.Store, limit time.Duration, spread float64) error {
	b := backoff.NewExponentialBackOff()
	b.MaxElapsedTime, b.RandomizationFactor = limit, spread
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, b)
}

type ownPolicy struct{ backoff.BackOff }

func wrappedPolicy(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, ownPolicy{backoff.NewConstantBackOff(time.Second)})
}

func eitherPolicy(ctx context.Context, s remote.Store, retries bool) error {
	var b backoff.BackOff = &backoff.StopBackOff{}
	if retries {
		b = backoff.NewExponentialBackOff()
	}
	return backoff.Retry(func() error { return s.Put(ctx, "k") }, b)
}

type replaceable struct {
	store  remote.Store
	policy backoff.BackOff
}

func newReplaceable() *replaceable {
	return &replaceable{policy: backoff.NewConstantBackOff(time.Second)}
}

func (r *replaceable) SetPolicy(b backoff.BackOff) { r.policy = b }

func (r *replaceable) put(ctx context.Context) error {
	return backoff.Retry(func() error { return r.store.Put(ctx, "k") }, r.policy)
}

func marksStatuses(url string) error {
	return backoff.Retry(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		switch {
		case resp.StatusCode >= 500:
			return errors.New(resp.Status)
		case resp.StatusCode == http.StatusNotFound:
			return &backoff.PermanentError{Err: errors.New("no such thing")}
		case resp.StatusCode >= 400:
			return fmt.Errorf("get: %w", backoff.Permanent(errors.New(resp.Status)))
		}
		return remote.Read(resp)
	}, backoff.NewExponentialBackOff())
}

func poll(ctx context.Context, s remote.Store) error {
	return backoff.Retry(func() error {
		ready, err := s.Ready(ctx)
		if err != nil {
			return backoff.Permanent(err)
		}
		if !ready {
			return errors.New("not yet")
		}
		return nil
	}, backoff.NewConstantBackOff(time.Second))
}

func loopUntilStop(s remote.Store) error {
	b := backoff.NewExponentialBackOff()
	for {
		err := s.Put(context.Background(), "k")
		if err == nil {
			return nil
		}
		next := b.NextBackOff()
		if next == backoff.Stop {
			return err
		}
		time.Sleep(next)
	}
}

func ticker(s remote.Store) (err error) {
	t := backoff.NewTicker(backoff.NewExponentialBackOff())
	defer t.Stop()
	for range t.C {
		if err = s.Put(context.Background(), "k"); err == nil {
			break
		}
	}
	return err
}

func hookGivesUp(s remote.Store) error {
	put := func() error { return s.Put(context.Background(), "k") }
	return backoff.RetryNotify(put, backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(0)), func(err error, next time.Duration) {
		if next > 30*time.Second {
			log.Fatal(err)
		}
	})
}

func limitIsASetting(s remote.Store, limit time.Duration) error {
	b := backoff.NewExponentialBackOff()
	if b.MaxElapsedTime = 0; limit > 0 {
		b.MaxElapsedTime = limit
	}
	return backoff.Retry(func() error { return s.Put(context.Background(), "k") }, b)
}

func local(from, to string) error {
	return backoff.Retry(func() error { return os.Rename(from, to) }, backoff.NewConstantBackOff(time.Second))
}
