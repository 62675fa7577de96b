package helper

import (
	"bytes"
	"context"
	"database/sql"
	"io"
	"net/http"

	"github.com/retrylint/retrylint/backoff"

	"rules/remote"
)

var policy = backoff.Policy{Attempts: 3}

func do(ctx context.Context, p remote.Peer) error { return policy.Do(ctx, p.Call) }

func get(ctx context.Context, url string) ([]byte, error) {
	return backoff.DoValue(ctx, policy, func(context.Context) ([]byte, error) {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		if err := backoff.CheckResponse(resp); err != nil {
			return nil, err
		}
		return io.ReadAll(resp.Body)
	})
}

func getAnyStatus(ctx context.Context, url string) ([]byte, error) {
	return backoff.DoValue(ctx, policy, func(context.Context) ([]byte, error) { // want `retry4xx: a 404`
		return remote.Fetch(url)
	})
}

func post(order []byte, key string) error {
	req, _ := http.NewRequest(http.MethodPost, "https://shop.test/orders", bytes.NewReader(order))
	req.Header.Set("Idempotency-Key", key)
	_, err := http.DefaultClient.Do(req)
	return err
}

func keyed(ctx context.Context, order []byte) error {
	key := backoff.NewIdempotencyKey()
	return policy.Do(ctx, func(context.Context) error { return post(order, key) })
}

func keyless(ctx context.Context, order []byte) error {
	return policy.Do(ctx, func(context.Context) error { // want `nonidempotent: .* no idempotency key`
		_, err := http.Post("https://shop.test/orders", "text/plain", bytes.NewReader(order))
		return err
	})
}

func transportSparesPosts(order []byte) (*http.Response, error) {
	client := &http.Client{Transport: &backoff.Transport{}}
	return client.Post("https://shop.test/orders", "text/plain", bytes.NewReader(order))
}

func wholeTransaction(ctx context.Context, db *sql.DB) error {
	return policy.Tx(ctx, db, nil, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM carts")
		return err
	})
}

func inTransaction(ctx context.Context, tx *sql.Tx) error {
	return policy.Do(ctx, func(ctx context.Context) error { // want `txretry`
		_, err := tx.ExecContext(ctx, "DELETE FROM carts")
		return err
	})
}

func twoLayers(ctx context.Context, p remote.Peer) error {
	return policy.Do(ctx, func(ctx context.Context) error { return do(ctx, p) }) // want `nestedretry`
}

var polite = backoff.Policy{Attempts: 3, OneLayer: true}

func doPolitely(ctx context.Context, p remote.Peer) error { return polite.Do(ctx, p.Call) }

func oneLayer(ctx context.Context, p remote.Peer) error {
	return polite.Do(ctx, func(ctx context.Context) error { return doPolitely(ctx, p) })
}
