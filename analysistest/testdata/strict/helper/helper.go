// Package helper uses the backoff package as its documentation says to.
package helper

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/retrylint/retrylint/backoff"

	"example.com/strict/peer"
)

var client = &http.Client{Timeout: 10 * time.Second}

func do(ctx context.Context, p peer.Peer) error {
	return backoff.Policy{}.Do(ctx, func(ctx context.Context) error { return p.Send(ctx, "a") })
}

func long(ctx context.Context, p peer.Peer) error {
	return backoff.Policy{Attempts: 100, Timeout: time.Hour}.Do(ctx, func(ctx context.Context) error { return p.Send(ctx, "a") })
}

func get(ctx context.Context, url string) error {
	return backoff.Policy{Timeout: time.Minute, AttemptTimeout: time.Second}.Do(ctx, func(ctx context.Context) error {
		req, err := http.NewRequestWithContext(ctx, "GET", url, nil)
		if err != nil {
			return backoff.Permanent(err)
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		return backoff.CheckResponse(resp)
	})
}

func transaction(ctx context.Context, db *sql.DB) error {
	return backoff.Policy{}.Tx(ctx, db, nil, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM t")
		return err
	})
}

func loop(ctx context.Context, p peer.Peer) error {
	loop := backoff.Policy{}.Start(ctx)
	for {
		err := p.Send(ctx, "a")
		if err == nil {
			return nil
		}
		if err := loop.Wait(err); err != nil {
			return err
		}
	}
}

func pieces(ctx context.Context, url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := client.Get(url)
		if err != nil || resp.StatusCode < 400 || backoff.PermanentStatus(resp.StatusCode) {
			return resp, err
		}
		resp.Body.Close()
		wait, ok := backoff.RetryAfter(resp, backoff.Exponential(time.Second, attempt), time.Minute)
		if !ok || attempt == 99 {
			return nil, fmt.Errorf("get: %s", resp.Status)
		}
		if err := backoff.Sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func budgeted(ctx context.Context, p peer.Peer, items []string, wg *sync.WaitGroup) {
	policy := backoff.Policy{}.WithBudget(new(backoff.Budget))
	for _, item := range items {
		wg.Go(func() {
			policy.Do(ctx, func(ctx context.Context) error { return p.Send(ctx, item) })
		})
	}
}

func unbudgeted(ctx context.Context, p peer.Peer, items []string, wg *sync.WaitGroup) {
	for _, item := range items {
		wg.Go(func() {
			backoff.Policy{}.Do(ctx, func(ctx context.Context) error { return p.Send(ctx, item) }) // want `nobudget`
		})
	}
}
