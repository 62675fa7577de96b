package retryablehttp

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

func defaults(url string) (*http.Response, error) {
	client := retryablehttp.NewClient() // want nojitter
	client.Logger = nil
	return client.Get(url)
}

func settings(retries int, longest time.Duration) *http.Client {
	client := retryablehttp.NewClient() // want nojitter
	client.RetryMax, client.RetryWaitMax = retries, longest
	return client.StandardClient()
}

func noRoom() *retryablehttp.Client {
	client := retryablehttp.NewClient() // want nojitter
	client.RetryWaitMax = time.Second
	client.Backoff = retryablehttp.LinearJitterBackoff
	return client
}

func packageClient(url string) (*http.Response, error) {
	return retryablehttp.Get(url) // want nojitter
}

func everyStatus() *retryablehttp.Client {
	client := retryablehttp.NewClient() // want retry4xx
	client.Backoff = retryablehttp.LinearJitterBackoff
	client.CheckRetry = func(_ context.Context, resp *http.Response, err error) (bool, error) {
		return err != nil || resp.StatusCode >= 400, nil
	}
	return client
}

func post(url, order string) (*http.Response, error) {
	return jittered().Post(url+"/orders", "text/plain", order) // want nonidempotent
}

func postRequest(ctx context.Context, url, order string) (*http.Response, error) {
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, url+"/orders", order)
	if err != nil {
		return nil, err
	}
	return jittered().Do(req) // want nonidempotent
}

type shop struct{ client *http.Client }

func newShop() *shop {
	client := jittered()
	client.CheckRetry = func(ctx context.Context, resp *http.Response, err error) (bool, error) {
		if err == nil && resp.StatusCode == http.StatusTooManyRequests {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	}
	return &shop{client: client.StandardClient()}
}

func (s *shop) behindPlainClient(url, order string) (*http.Response, error) {
	return s.client.Post(url+"/orders", "text/plain", strings.NewReader(order)) // want nonidempotent
}

func asTransport(url, order string) (*http.Response, error) {
	client := &http.Client{Transport: &retryablehttp.RoundTripper{Client: jittered()}}
	return client.Post(url+"/orders", "text/plain", strings.NewReader(order)) // want nonidempotent
}

func (s *shop) loopOverClient(url string) (resp *http.Response, err error) {
	for range 3 { // want nestedretry:"3 × 5 = 15"
		if resp, err = s.client.Get(url); err == nil {
			break
		}
	}
	return resp, err
}

func explicitDefault() *retryablehttp.Client {
	client := retryablehttp.NewClient() // want nojitter
	client.Backoff = retryablehttp.DefaultBackoff
	return client
}

func narrowBounds() *retryablehttp.Client {
	client := retryablehttp.NewClient() // want nojitter
	client.RetryMax = 3
	client.RetryWaitMax = 3 * time.Second
	return client
}
