package retryall

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"example.com/strict/peer"
)

func opaque(p peer.Peer) (err error) {
	for range 3 { // want `every error from Put is retried`
		if err = p.Put("a"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func testsOnlyTheContext(ctx context.Context, db *sql.DB) (err error) {
	for range 3 { // want `every error from ExecContext is retried`
		if _, err = db.ExecContext(ctx, "DELETE FROM t"); err == nil || errors.Is(err, context.Canceled) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func testOnlyLogs(p peer.Peer) (err error) {
	for range 3 { // want `retryall`
		if err = p.Put("a"); err == nil {
			break
		} else if errors.Is(err, peer.ErrRejected) {
			println("rejected")
		}
		time.Sleep(time.Second)
	}
	return err
}

func thrice(op func() error) (err error) {
	for range 3 { // want `retryall`
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func callsWrapper(p peer.Peer) error { return thrice(func() error { return p.Put("a") }) }

func while(again func(error) bool, op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil || !again(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func acceptsAll(p peer.Peer) error {
	return while(func(error) bool { return true }, func() error { return p.Put("a") }) // want `retryall`
}

func acceptsBusy(p peer.Peer) error {
	return while(func(err error) bool { return errors.Is(err, peer.ErrBusy) }, func() error { return p.Put("a") })
}

func stopList(p peer.Peer) (err error) {
	for range 3 {
		if err = p.Put("a"); err == nil || errors.Is(err, peer.ErrRejected) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func byText(db *sql.DB) (err error) {
	for range 3 {
		if _, err = db.Exec("DELETE FROM t"); err == nil || !strings.Contains(err.Error(), "deadlock") {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func dials(addr string) (conn net.Conn, err error) {
	for range 3 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return conn, err
}

func transportErrors(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func answerHoldsTheCode(p peer.Peer) (err error) {
	for range 3 {
		var state string
		if state, err = p.State("a"); err == nil && state != "busy" {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func mendsBetweenAttempts(p peer.Peer) (err error) {
	for range 3 {
		if err = p.Put("a"); err == nil {
			break
		}
		p.Put("reset")
	}
	return err
}
