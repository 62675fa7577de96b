package backoff_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

var errBusy = errors.New("broker is busy")

func publish(context.Context) error { return errBusy }

// flakyServer fails its first request and echoes the body of later ones.
func flakyServer() *httptest.Server {
	var requests atomic.Int32
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = io.Copy(w, r.Body)
	}))
}

func ExamplePolicy_Do() {
	policy := backoff.Policy{Attempts: 3, Base: 10 * time.Millisecond}
	err := policy.Do(context.Background(), publish)
	if errors.Is(err, backoff.ErrExhausted) {
		fmt.Println("dead letter:", err)
	}
	// Output: dead letter: retries exhausted after 3 attempts: broker is busy
}

func ExamplePolicy_Start() {
	ctx := context.Background()
	loop := backoff.Policy{Attempts: 2}.Start(ctx)
	for {
		err := publish(ctx)
		if err == nil {
			break
		}
		if err := loop.Wait(err); err != nil {
			fmt.Println(err)
			return
		}
	}
	// Output: retries exhausted after 2 attempts: broker is busy
}

func ExampleDoValue() {
	server := flakyServer()
	defer server.Close()

	key := backoff.NewIdempotencyKey()
	policy := backoff.Policy{AttemptTimeout: 5 * time.Second}
	reply, err := backoff.DoValue(context.Background(), policy, func(ctx context.Context) ([]byte, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader("order 7"))
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		req.Header.Set("Idempotency-Key", key)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		if err := backoff.CheckResponse(resp); err != nil {
			return nil, err
		}
		return io.ReadAll(resp.Body)
	})
	fmt.Println(string(reply), err)
	// Output: order 7 <nil>
}

func ExampleTransport() {
	server := flakyServer()
	defer server.Close()

	policy := backoff.Policy{AttemptTimeout: 5 * time.Second}.WithBudget(new(backoff.Budget))
	client := &http.Client{Transport: &backoff.Transport{Policy: policy}}
	resp, err := client.Get(server.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer resp.Body.Close()
	fmt.Println(resp.Status)
	// Output: 200 OK
}

func ExamplePolicy_Tx() {
	var db *sql.DB // from sql.Open
	serializable := &sql.TxOptions{Isolation: sql.LevelSerializable}
	err := backoff.Policy{}.Tx(context.Background(), db, serializable, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "UPDATE accounts SET balance = balance - 10 WHERE id = 1"); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "UPDATE accounts SET balance = balance + 10 WHERE id = 2")
		return err
	})
	if err != nil {
		log.Print(err)
	}
}

func ExamplePolicy_WithBudget() {
	budget := &backoff.Budget{Floor: 2}
	policy := backoff.Policy{Base: time.Millisecond}.WithBudget(budget)
	fmt.Println(policy.Do(context.Background(), publish))
	fmt.Println(policy.Do(context.Background(), publish))
	// Output:
	// retry budget spent after 3 attempts: broker is busy
	// retry budget spent after 1 attempt: broker is busy
}

func ExampleHedge() {
	replicas := make(chan string, 2)
	replicas <- "stuck replica"
	replicas <- "healthy replica"
	answer, err := backoff.Hedge(context.Background(), backoff.Policy{Attempts: 2}, 10*time.Millisecond,
		func(ctx context.Context) (string, error) {
			replica := <-replicas
			if replica == "stuck replica" {
				<-ctx.Done()
				return "", ctx.Err()
			}
			return replica, nil
		})
	fmt.Println(answer, err)
	// Output: healthy replica <nil>
}
