package dskit

import (
	"context"
	"flag"
	"time"

	"github.com/grafana/dskit/backoff"

	"example.com/libraries/remote"
)

func noRoom(ctx context.Context, s remote.Store) error {
	b := backoff.New(ctx, backoff.Config{MinBackoff: time.Second, MaxRetries: 5})
	for b.Ongoing() { // want nojitter
		if s.Put(ctx, "k") == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

func forEver(s remote.Store) error {
	ctx := context.Background()
	b := backoff.New(ctx, backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute})
	for b.Ongoing() { // want unbounded
		if s.Put(ctx, "k") == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

func noPause(ctx context.Context, s remote.Store) error {
	b := backoff.New(ctx, backoff.Config{MaxRetries: 5})
	for b.Ongoing() { // want nodelay
		if s.Put(ctx, "k") == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

func everyStatus(ctx context.Context, url string, config backoff.Config) error {
	b := backoff.New(ctx, config)
	for b.Ongoing() { // want retry4xx
		if remote.Delete(url) == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

func endedByContext(ctx context.Context, s remote.Store) error {
	b := backoff.New(ctx, backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute})
	for b.Ongoing() {
		if s.Put(ctx, "k") == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

func fromFlags(s remote.Store, flags *flag.FlagSet) error {
	var config backoff.Config
	config.RegisterFlagsWithPrefix("store", flags)
	b := backoff.New(context.Background(), config)
	for b.Ongoing() {
		if s.Put(context.Background(), "k") == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}
