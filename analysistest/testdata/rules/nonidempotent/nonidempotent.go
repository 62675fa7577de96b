package nonidempotent

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"

	"rules/sender"
	"rules/try"
)

func keyless(order []byte) (resp *http.Response, err error) {
	for range 3 { // want `a POST is sent again after an error from http.Post with no idempotency key`
		if resp, err = http.Post("https://shop.test/orders", "text/plain", bytes.NewReader(order)); err == nil {
			break
		}
		try.Pause()
	}
	return resp, err
}

func post(order []byte, key string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodPost, "https://shop.test/orders", bytes.NewReader(order))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Idempotency-Key", key)
	return http.DefaultClient.Do(req)
}

func freshKey(order []byte) (*http.Response, error) {
	return try.Value(func() (*http.Response, error) { return post(order, rand.Text()) }) // want `a new idempotency key each time`
}

func stableKey(order []byte) (*http.Response, error) {
	key := rand.Text()
	return try.Value(func() (*http.Response, error) { return post(order, key) })
}

func senderElsewhere() (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodPatch, "https://shop.test/orders/1", nil)
	return sender.Do(req) // want `a PATCH is sent again`
}

type client struct{ base string }

func (c *client) do(method, path string) (resp *http.Response, err error) {
	for range 3 { // want `a POST is sent again after a 503`
		req, _ := http.NewRequest(method, c.base+path, nil)
		if resp, err = http.DefaultClient.Do(req); err != nil || resp.StatusCode < 500 {
			break
		}
		try.Pause()
	}
	return resp, err
}

func (c *client) list() (*http.Response, error)   { return c.do("GET", "/orders") }
func (c *client) create() (*http.Response, error) { return c.do("POST", "/orders") }
func (c *client) cancel() (*http.Response, error) { return c.do("POST", "/cancellations") }

func keyInBody(id string) (*http.Response, error) {
	order, _ := json.Marshal(struct {
		RequestID string `json:"request_id"`
	}{id})
	return try.Value(func() (*http.Response, error) {
		return http.Post("https://shop.test/orders", "application/json", bytes.NewReader(order))
	})
}

func onlyRefusals(order []byte) (resp *http.Response, err error) {
	for range 3 {
		resp, err = http.Post("https://shop.test/orders", "text/plain", bytes.NewReader(order))
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			break
		}
		try.Pause()
	}
	return resp, err
}

func tokenRequest(endpoint string) (*http.Response, error) {
	return try.Value(func() (*http.Response, error) {
		return http.PostForm(endpoint, url.Values{"grant_type": {"client_credentials"}})
	})
}

func checksMethod(method string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest(method, "https://shop.test/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil || method == http.MethodPost {
			break
		}
		try.Pause()
	}
	return resp, err
}

func postsOnce() (*http.Response, error) { return checksMethod(http.MethodPost) }
