package nonidempotent

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

func pause() { time.Sleep(rand.N(time.Second)) }

func retry(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		pause()
	}
	return err
}

func newID() string { return strconv.FormatUint(rand.Uint64(), 16) }

func MadeInEachAttempt(c *http.Client, base string, order []byte) (*http.Response, error) {
	for range 3 {
		req, err := http.NewRequest(http.MethodPost, base+"/orders", bytes.NewReader(order))
		if err != nil {
			return nil, err
		}
		req.Header.Set("Content-Type", "application/json")

		// Send it.
		if resp, err := c.Do(req); err == nil {
			return resp, nil
		}
		pause()
	}
	return nil, errors.New("failed")
}

func MadeOnce(c *http.Client, base string) (resp *http.Response, err error) {
	req, err := http.NewRequest(http.MethodPatch, base+"/counter", nil)
	if err != nil {
		return nil, err
	}
	for range 3 {
		if resp, err = c.Do(req); err == nil {
			break
		}
		pause()
	}
	return resp, err
}

func Post(base string, order []byte) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Post(base+"/orders", "application/json", bytes.NewReader(order)); err == nil {
			break
		}
		pause()
	}
	return resp, err
}

func PostFormInCallback(c *http.Client, base string, form url.Values) error {
	return retry(func() error {
		resp, err := c.PostForm(base+"/orders", form)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}

// Each order needs a key of its own.
func ManyOrders(c *http.Client, base string, orders [][]byte) error {
	for _, order := range orders {
		for range 3 {
			resp, err := c.Post(base+"/orders", "application/json", bytes.NewReader(order))
			if err == nil {
				resp.Body.Close()
				break
			}
			pause()
		}
	}
	return nil
}

func KeyMadeAnew(c *http.Client, base string) (resp *http.Response, err error) {
	for range 3 {
		key := newID()
		req, _ := http.NewRequest(http.MethodPost, base+"/orders", nil)
		req.Header.Set("Idempotency-Key", key)
		if resp, err = c.Do(req); err == nil {
			break
		}
		pause()
	}
	return resp, err
}

func KeyMadeInline(c *http.Client, base string) error {
	return retry(func() error {
		req, _ := http.NewRequest(http.MethodPost, base+"/orders", nil)
		req.Header.Set("Idempotency-Key", "order-"+newID())
		resp, err := c.Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}

func MadeInCallee(c *http.Client, base string) (err error) {
	for range 3 { // unfixed: nonidempotent
		if err = order(c, base); err == nil {
			break
		}
		pause()
	}
	return err
}

func order(c *http.Client, base string) error {
	resp, err := c.Post(base+"/orders", "text/plain", nil)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// Before the if statement, the request may be nil.
func SentInElse(c *http.Client, base string) error {
	for range 3 { // unfixed: nonidempotent
		req, err := http.NewRequest(http.MethodPost, base+"/orders", nil)
		if err != nil {
			return err
		} else if resp, err := c.Do(req); err == nil {
			return resp.Body.Close()
		}
		pause()
	}
	return errors.New("failed")
}

var commonHeader = http.Header{"Accept": {"application/json"}}

// The key would stay in the map, for every later request.
func SharesHeader(c *http.Client, base string) (resp *http.Response, err error) {
	for range 3 { // unfixed: nonidempotent
		req, _ := http.NewRequest(http.MethodPost, base+"/orders", nil)
		req.Header = commonHeader
		if resp, err = c.Do(req); err == nil {
			break
		}
		pause()
	}
	return resp, err
}
