// Package lookalikes holds loops that are no retries. No rule reports any.
package lookalikes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"rules/remote"
)

func jobDone(ctx context.Context, p remote.Peer) {
	for range 60 {
		if state, err := p.State(ctx); err == nil && state == "done" {
			return
		}
		time.Sleep(time.Second)
	}
}

func portOpen(addr string) {
	for {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return
		}
		time.Sleep(time.Second)
	}
}

func ownServerUp(port int) (*http.Response, error) {
	for {
		if resp, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/info", port)); err == nil && resp.StatusCode == 200 {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
}

func rowArrives(db *sql.DB) (id int, err error) {
	for {
		if err = db.QueryRow("SELECT id FROM results").Scan(&id); !errors.Is(err, sql.ErrNoRows) {
			return id, err
		}
		time.Sleep(time.Second)
	}
}

var errHeld = errors.New("held by another")

func lockFree(ctx context.Context, p remote.Peer) error {
	for {
		if err := p.Call(ctx); !errors.Is(err, errHeld) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Eventually(timeout time.Duration, check func() error) error {
	for end := time.Now().Add(timeout); ; time.Sleep(time.Second) {
		if err := check(); err == nil || time.Now().After(end) {
			return err
		}
	}
}

func lockTaken(mutex interface{ Lock(key string) error }) (err error) {
	for range 100 {
		if err = mutex.Lock("key"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func databaseUp(db *sql.DB, end time.Time) (err error) {
	for err = db.Ping(); err != nil && time.Now().Before(end); err = db.Ping() {
		time.Sleep(time.Second)
	}
	return err
}
