package resty

import (
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/go-resty/resty/v2"
)

func noRetries(url, item string) (*resty.Response, error) {
	return resty.New().SetRetryWaitTime(time.Minute).R().SetBody(item).Post(url + "/orders")
}

func room() *resty.Client {
	return resty.New().SetRetryCount(3).SetRetryWaitTime(5 * time.Second).SetRetryMaxWaitTime(time.Minute)
}

func serverErrors() *resty.Client {
	return resty.New().SetRetryCount(3).AddRetryCondition(func(r *resty.Response, err error) bool {
		return err != nil || r.StatusCode() >= 500
	})
}

func bodyDecides() *resty.Client {
	return resty.New().SetRetryCount(3).AddRetryCondition(func(r *resty.Response, _ error) bool {
		return r.IsError() && r.String() == "busy"
	})
}

// A condition takes the place of the default, which retries transport errors.
func onlyRefusals(url, item string) (*resty.Response, error) {
	client := resty.New().SetRetryCount(3).AddRetryCondition(func(r *resty.Response, _ error) bool {
		return r.StatusCode() == http.StatusTooManyRequests
	})
	return client.R().SetBody(item).Post(url + "/orders")
}

func (s *shop) keyed(item, key string) (*resty.Response, error) {
	req := s.client.R().SetBody(item)
	req.SetHeader("Idempotency-Key", key)
	return req.Post("/orders")
}

func (s *shop) keyedByField(item, key string) (*resty.Response, error) {
	req := s.client.R().SetBody(item)
	req.Header.Set("Idempotency-Key", key)
	return req.Post("/orders")
}

func (s *shop) callersHeaders(item string, headers map[string]string) (*resty.Response, error) {
	return s.client.R().SetHeaders(headers).SetBody(item).Post("/orders")
}

func middleware(url, item string, sign resty.RequestMiddleware) (*resty.Response, error) {
	return resty.New().SetRetryCount(3).OnBeforeRequest(sign).R().SetBody(item).Post(url + "/orders")
}

func (s *shop) token(secret string) (*resty.Response, error) {
	return s.client.R().SetFormData(map[string]string{"client_secret": secret}).Post("/session")
}

// A client makes one attempt unless it is seen to be told otherwise.
func loopOverCallersClient(client *resty.Client, url string) (resp *resty.Response, err error) {
	for range 3 {
		if resp, err = client.R().Get(url); err == nil && resp.StatusCode() < 500 {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return resp, err
}
