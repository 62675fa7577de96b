package retryafter

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

var errDown = errors.New("down")

func named(c *http.Client, url string) (*http.Response, error) {
	for range 3 { // want `a 429 from http.Client.Get is retried without reading Retry-After`
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusTooManyRequests {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func anyButOK(c *http.Client, url string) (*http.Response, error) {
	for range 3 { // want `retryafter`
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode == 200 {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func send(c *http.Client, req *http.Request) (*http.Response, error) {
	for range 3 { // want `retryafter`
		resp, err := c.Do(req)
		if err == nil && resp.StatusCode != 429 {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func callsSender(c *http.Client, url string) (*http.Response, error) {
	req, _ := http.NewRequest("GET", url, nil)
	return send(c, req)
}

func serverErrorsOnly(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func reads(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != 429 {
			return resp, nil
		}
		time.Sleep(delay(resp.Header))
	}
	return nil, errDown
}

func delay(h http.Header) time.Duration {
	if seconds, err := strconv.Atoi(h.Get("retry-after")); err == nil {
		return time.Duration(seconds) * time.Second
	}
	return time.Second
}

func readsAnotherHeader(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != 429 {
			return resp, nil
		}
		seconds, _ := strconv.Atoi(resp.Header.Get("X-RateLimit-Reset"))
		time.Sleep(time.Duration(seconds) * time.Second)
	}
	return nil, errDown
}

func asksCaller(c *http.Client, url string, pause func(*http.Response) time.Duration) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != 429 {
			return resp, nil
		}
		time.Sleep(pause(resp))
	}
	return nil, errDown
}

type SDK interface {
	List(kind string, into *[]string) (*http.Response, error)
}

func throughSDK(sdk SDK, into *[]string) (*http.Response, error) {
	for range 3 {
		resp, err := sdk.List("a", into)
		if err == nil && resp.StatusCode != 429 {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}
