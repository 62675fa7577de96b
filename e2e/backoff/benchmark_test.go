package backoff_test

import (
	"context"
	"testing"
	"time"

	avast "github.com/avast/retry-go/v4"
	cenkalti "github.com/cenkalti/backoff/v5"
	sethvargo "github.com/sethvargo/go-retry"

	"github.com/retrylint/retrylint/backoff"
)

// BenchmarkFirstTry measures a call that succeeds at once, with each library
// set to five attempts under a context. Whatever holds no state is built once;
// sethvargo's policy counts its retries, so each call needs its own.
func BenchmarkFirstTry(b *testing.B) {
	ctx := b.Context()
	succeed := func(context.Context) error { return nil }
	avastOptions := []avast.Option{avast.Context(ctx), avast.Attempts(5)}
	cenkaltiOptions := []cenkalti.RetryOption{cenkalti.WithMaxTries(5)}
	budgeted := backoff.Policy{}.WithBudget(new(backoff.Budget))

	for _, library := range []struct {
		name string
		call func() error
	}{
		{"Do", func() error { return backoff.Policy{}.Do(ctx, succeed) }},
		{"DoValue", func() error {
			_, err := backoff.DoValue(ctx, backoff.Policy{}, func(context.Context) (int, error) { return 1, nil })
			return err
		}},
		{"DoWithBudget", func() error { return budgeted.Do(ctx, succeed) }},
		{"cenkalti", func() error {
			_, err := cenkalti.Retry(ctx, func() (int, error) { return 1, nil }, cenkaltiOptions...)
			return err
		}},
		{"avast", func() error { return avast.Do(func() error { return nil }, avastOptions...) }},
		{"sethvargo", func() error {
			return sethvargo.Do(ctx, sethvargo.WithMaxRetries(4, sethvargo.NewExponential(100*time.Millisecond)), succeed)
		}},
	} {
		b.Run(library.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := library.call(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
