package retryablehttp

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

func jittered() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Backoff = retryablehttp.RateLimitLinearJitterBackoff
	return client
}

func ownJitter() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Backoff = func(low, high time.Duration, attempt int, resp *http.Response) time.Duration {
		return rand.N(retryablehttp.DefaultBackoff(low, high, attempt, resp))
	}
	return client
}

func callersOptions(options ...func(*retryablehttp.Client)) *http.Client {
	client := retryablehttp.NewClient()
	for _, apply := range options {
		apply(client)
	}
	return client.StandardClient()
}

func switchedOffLater(url string) (*http.Response, error) {
	client := retryablehttp.NewClient()
	plain := client.StandardClient()
	client.RetryMax = 0
	return plain.Post(url+"/orders", "text/plain", nil)
}

func keyed(url, order, key string) (*http.Response, error) {
	req, err := retryablehttp.NewRequest(http.MethodPost, url+"/orders", order)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Idempotency-Key", key)
	return jittered().Do(req)
}

func keyedBeforeConversion(url, key string) (*http.Response, error) {
	plain, err := http.NewRequest(http.MethodPost, url+"/orders", nil)
	if err != nil {
		return nil, err
	}
	plain.Header.Set("Idempotency-Key", key)
	req, err := retryablehttp.FromRequest(plain)
	if err != nil {
		return nil, err
	}
	return jittered().Do(req)
}

func onlyRefusals(url, order string) (*http.Response, error) {
	client := jittered()
	client.CheckRetry = func(_ context.Context, resp *http.Response, err error) (bool, error) {
		return err == nil && resp.StatusCode == http.StatusTooManyRequests, err
	}
	return client.Post(url+"/orders", "text/plain", order)
}

func methodIsChecked(url, order string) (*http.Response, error) {
	client := jittered()
	client.CheckRetry = func(ctx context.Context, resp *http.Response, err error) (bool, error) {
		if resp == nil || resp.Request.Method == http.MethodPost {
			return false, err
		}
		return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	}
	return client.Post(url+"/orders", "text/plain", order)
}

func callersClient(client *retryablehttp.Client, url, order string) (*http.Response, error) {
	return client.Post(url+"/orders", "text/plain", order)
}
