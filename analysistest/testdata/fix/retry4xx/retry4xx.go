package retry4xx

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"time"
)

var ErrBadStatus = errors.New("bad status")

func pause() { time.Sleep(rand.N(time.Second)) }

func deletion(url string) *http.Request {
	req, _ := http.NewRequest(http.MethodDelete, url, nil)
	return req
}

func LeavesResponseOpen(url string) (*http.Response, error) {
	for range 3 {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode == http.StatusOK {
			return resp, nil
		}
		pause()
	}
	return nil, errors.New("failed")
}

func KeepsOwnError(url string) ([]byte, error) {
	var last error
	for range 3 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return body, nil
		}
		last = fmt.Errorf("%s: %s", resp.Status, body)
		log.Print("retrying: ", last)
		pause()
	}
	return nil, last
}

func NoErrorResult(url string) bool {
	for range 3 {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode < 300 {
				return true
			}
		}
		pause()
	}
	return false
}

// A return would skip the other addresses.
func GoesOnAfterwards(urls []string) error {
	for _, url := range urls {
		for range 3 {
			resp, err := http.DefaultClient.Do(deletion(url))
			if err != nil {
				return err
			}
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				break
			}
			pause()
		}
	}
	return nil
}

// A break would look like the success.
func FailsInLastRound(url string) error {
	for i := range 3 {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			break
		}
		if i == 2 {
			return errors.New("failed")
		}
		pause()
	}
	log.Print("deleted")
	return nil
}

func NotesLastRound(url string) (failed bool) {
	for i := range 3 { // unfixed: retry4xx
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return true
		}
		resp.Body.Close()
		if i == 2 {
			failed = resp.StatusCode != http.StatusOK
		}
		if resp.StatusCode == http.StatusOK {
			break
		}
		pause()
	}
	return failed
}

func CallerGetsLastResponse(url string, tries int) (*http.Response, error) {
	for n := 1; ; n++ {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode < 400 {
			return resp, nil
		}
		if n >= tries {
			return resp, err
		}
		if err == nil {
			resp.Body.Close()
		}
		pause()
	}
}

func Retries404OnPurpose(url string) (*http.Response, error) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		switch resp.StatusCode {
		case http.StatusOK:
			return resp, nil
		case http.StatusNotFound, http.StatusFailedDependency:
			log.Print("not there yet")
		}
		resp.Body.Close()
		pause()
	}
	return nil, errors.New("failed")
}

type Login interface{ Refresh() error }

// A 401 is permanent only where nothing was done about it.
func MayRefreshToken(url string, login Login) error {
	last := errors.New("not authorised")
	for range 3 {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return err
		}
		resp.Body.Close()
		switch {
		case resp.StatusCode == http.StatusUnauthorized && login != nil:
			if err := login.Refresh(); err != nil {
				return err
			}
		case resp.StatusCode == http.StatusOK:
			return nil
		default:
			last = errors.New(resp.Status)
		}
		pause()
	}
	return last
}

func DeclaredInIf(url string) error {
	for range 3 {
		if resp, err := http.DefaultClient.Do(deletion(url)); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		pause()
	}
	return errors.New("failed")
}

func Recursion(url string, left int) error {
	resp, err := http.DefaultClient.Do(deletion(url))
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	if left == 0 {
		return errors.New(resp.Status)
	}
	pause()
	return Recursion(url, left-1)
}

func PlainErrorOfCallee(url string) (data []byte, err error) {
	for range 3 {
		if data, err = wrapped(url); err == nil {
			break
		}
		pause()
	}
	return data, err
}

func wrapped(url string) ([]byte, error) {
	data, err := plain(url)
	if err != nil {
		return nil, fmt.Errorf("get: %w", err)
	}
	return data, nil
}

func plain(url string) ([]byte, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	return io.ReadAll(resp.Body)
}

type StatusError struct{ Code int }

func (e *StatusError) Error() string { return http.StatusText(e.Code) }

func TypedErrorOfCallee(url string) error {
	var last error
	for range 3 {
		if last = typed(url); last == nil {
			return nil
		}
		pause()
	}
	return last
}

func typed(url string) error {
	resp, err := http.DefaultClient.Do(deletion(url))
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode >= 400 {
		return &StatusError{Code: resp.StatusCode}
	}
	return nil
}

// The mark would not survive %v.
func ChainIsCut(url string) (err error) {
	for range 3 { // unfixed: retry4xx
		if err = flattened(url); err == nil {
			break
		}
		pause()
	}
	return err
}

func flattened(url string) error {
	if err := typed(url); err != nil {
		return fmt.Errorf("get: %v", err)
	}
	return nil
}

// A mark would break a caller's err == ErrBadStatus.
func SentinelOfCallee(url string) (err error) {
	for range 3 { // unfixed: retry4xx
		if err = sentinel(url); err == nil {
			break
		}
		pause()
	}
	return err
}

func sentinel(url string) error {
	resp, err := http.DefaultClient.Do(deletion(url))
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return ErrBadStatus
	}
	return nil
}
