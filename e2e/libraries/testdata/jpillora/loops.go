package jpillora

import (
	"context"
	"time"

	"github.com/jpillora/backoff"

	"example.com/libraries/remote"
)

func noJitterByDefault(s remote.Store) error {
	b := &backoff.Backoff{Min: time.Second, Max: time.Minute}
	for { // want nojitter
		err := s.Put(context.Background(), "k")
		if err == nil || b.Attempt() >= 5 {
			return err
		}
		time.Sleep(b.Duration())
	}
}

type client struct {
	store  remote.Store
	pauses backoff.Backoff
}

func newClient(s remote.Store) *client {
	return &client{store: s, pauses: backoff.Backoff{Max: time.Minute}}
}

func (c *client) inField() (err error) {
	for i := range 5 { // want nojitter
		if err = c.store.Put(context.Background(), "k"); err == nil {
			break
		}
		time.Sleep(c.pauses.ForAttempt(float64(i)))
	}
	return err
}

func forEver(s remote.Store) error {
	b := backoff.Backoff{Jitter: true}
	for { // want unbounded
		err := s.Put(context.Background(), "k")
		if err == nil {
			return nil
		}
		time.Sleep(b.Duration())
	}
}

func jittered(s remote.Store) (err error) {
	var b backoff.Backoff
	b.Jitter = true
	for range 5 {
		if err = s.Put(context.Background(), "k"); err == nil {
			break
		}
		time.Sleep(b.Duration())
	}
	return err
}

func callersBackoff(s remote.Store, b *backoff.Backoff) (err error) {
	for range 5 {
		if err = s.Put(context.Background(), "k"); err == nil {
			break
		}
		time.Sleep(b.Copy().Duration())
	}
	return err
}
