package lasterror

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"example.com/strict/peer"
)

var errDown = errors.New("down")

func shadowed(p peer.Peer) (err error) {
	for range 3 { // want `after an error from Put in the last attempt the function returns a nil error`
		if err := p.Put("a"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func dropped(p peer.Peer, most int) error {
	for i := 0; i < most; i++ { // want `lasterror`
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	println("giving up")
	return nil
}

func deadline(p peer.Peer) error {
	for start := time.Now(); time.Since(start) < time.Minute; { // want `lasterror`
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return nil
}

func statusMakesNoError(c *http.Client, url string) (*http.Response, error) {
	var last error
	for range 3 { // want `after a 5.. from`
		resp, err := c.Get(url)
		if err == nil && resp.StatusCode < 500 {
			return resp, nil
		}
		last = err
		time.Sleep(time.Second)
	}
	return nil, last
}

func kept(p peer.Peer) (err error) {
	for range 3 {
		if err = p.Put("a"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func wrapped(p peer.Peer) (err error) {
	for range 3 {
		if err = p.Put("a"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return fmt.Errorf("put: %w", err)
	}
	return nil
}

func endIsNeverReached(p peer.Peer, most int) error {
	for i := 0; i < most; i++ {
		err := p.Put("a")
		if err == nil || i == most-1 {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func saysFalse(p peer.Peer) (bool, error) {
	for range 3 {
		if p.Put("a") == nil {
			return true, nil
		}
		time.Sleep(time.Second)
	}
	return false, nil
}

func returnsTheResponse(c *http.Client, url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = c.Get(url); err == nil && resp.StatusCode < 500 {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func lastAttemptFollows(p peer.Peer) error {
	for range 3 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return p.Put("a")
}

func fallsBack(p, other peer.Peer) error {
	for range 3 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	if err := other.Put("a"); err != nil {
		return err
	}
	return nil
}

func flag(p peer.Peer) error {
	sent := false
	for range 3 {
		if sent = p.Put("a") == nil; sent {
			break
		}
		time.Sleep(time.Second)
	}
	if !sent {
		return errDown
	}
	return nil
}

type Result struct {
	OK  bool
	Msg string
}

type Job struct {
	Err    error
	Failed bool
}

func resultHoldsIt(p peer.Peer) (*Result, error) {
	var last error
	for range 3 {
		if last = p.Put("a"); last == nil {
			return &Result{OK: true}, nil
		}
		time.Sleep(time.Second)
	}
	return &Result{Msg: last.Error()}, nil
}

func sendsItOn(p peer.Peer, errs chan error) error {
	var last error
	for range 3 {
		if last = p.Put("a"); last == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	errs <- last
	return nil
}

func recordsIt(p peer.Peer, j *Job) error {
	for range 3 {
		if j.Err = p.Put("a"); j.Err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	j.Failed = true
	return nil
}

func hasADefault(p interface{ Get(string) (string, error) }) (string, error) {
	for range 3 {
		if v, err := p.Get("a"); err == nil {
			return v, nil
		}
		time.Sleep(time.Second)
	}
	return "default", nil
}

func answersTheClient(p peer.Peer, w http.ResponseWriter) error {
	for range 3 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	http.Error(w, "down", 502)
	return nil
}

func deadLetter(p peer.Peer, dead func(string)) error {
	for range 3 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	dead("a")
	return nil
}

func joinsThem(p peer.Peer) error {
	var errs []error
	for range 3 {
		err := p.Put("a")
		if err == nil {
			return nil
		}
		errs = append(errs, err)
		time.Sleep(time.Second)
	}
	return errors.Join(errs...)
}

type Logger interface {
	Warnf(format string, args ...any)
}

func onlyLogs(p peer.Peer, log Logger) error {
	for range 3 { // want `lasterror`
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	log.Warnf("giving up")
	return nil
}
