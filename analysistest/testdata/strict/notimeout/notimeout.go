package notimeout

import (
	"context"
	"errors"
	"net/http"
	"time"

	"example.com/strict/peer"
)

var errDown = errors.New("down")

var (
	plain = &http.Client{}
	timed = &http.Client{Timeout: time.Second}
)

func defaultClient(url string) (*http.Response, error) {
	for range 3 { // want `http.Get has no timeout`
		if resp, err := http.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func background(url string) (*http.Response, error) {
	ctx := context.Background()
	for range 3 { // want `has no timeout`
		req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func localClient(url string) (*http.Response, error) {
	c := &http.Client{}
	for range 3 { // want `has no timeout`
		if resp, err := c.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func packageClient(url string) (*http.Response, error) {
	for range 3 { // want `has no timeout`
		if resp, err := plain.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func sharedTimeout(ctx context.Context, url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for range 3 { // want `all attempts of http.Client.Do share one timeout`
		req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func timeoutMeantForOne(ctx context.Context, p peer.Peer) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for range 3 { // want `all attempts of Send share one timeout`
		if p.Send(ctx, "a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func overallDeadline(ctx context.Context, p peer.Peer) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for ctx.Err() == nil {
		if p.Send(ctx, "a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func timedClient(ctx context.Context, url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for range 3 {
		req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
		if resp, err := timed.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func timedLater(url string) (*http.Response, error) {
	c := &http.Client{}
	c.Timeout = time.Second
	for range 3 {
		if resp, err := c.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func callersClient(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		if resp, err := c.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func callersContext(ctx context.Context, url string) (*http.Response, error) {
	for range 3 {
		req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func callersRequest(req *http.Request) (*http.Response, error) {
	for range 3 {
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func timeoutForEach(ctx context.Context, url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for range 3 {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		req, _ := http.NewRequestWithContext(ctx, "GET", url, nil)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func ownTransport(t *http.Transport, url string) (*http.Response, error) {
	c := &http.Client{Transport: t}
	for range 3 {
		if resp, err := c.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func watchdog(u string) (*http.Response, error) {
	for range 3 {
		ctx, cancel := context.WithCancel(context.Background())
		time.AfterFunc(time.Second, cancel)
		req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
		if r, err := http.DefaultClient.Do(req); err == nil {
			return r, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func timeoutIsASetting(u string, d time.Duration) (*http.Response, error) {
	c := http.Client{}
	if d > 0 {
		c.Timeout = d
	}
	for range 3 {
		if r, err := c.Get(u); err == nil {
			return r, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}
