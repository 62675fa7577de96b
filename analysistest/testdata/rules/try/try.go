// Package try holds sound retry helpers for the other packages to use.
package try

import (
	"context"
	"math/rand/v2"
	"time"
)

func Pause() { time.Sleep(Spread(time.Second)) }

func Spread(d time.Duration) time.Duration { return d/2 + rand.N(d) }

func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-timer.C:
		return nil
	}
}

func Thrice(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		Pause()
	}
	return err
}

func Value[T any](op func() (T, error)) (v T, err error) {
	err = Thrice(func() error { v, err = op(); return err })
	return v, err
}
