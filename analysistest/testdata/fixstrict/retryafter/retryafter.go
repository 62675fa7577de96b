package retryafter

import (
	"context"
	"net/http"
	"time"
)

func waitsLast(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusTooManyRequests {
			return resp, nil
		}
		resp.Body.Close()
		time.Sleep(pause())
	}
	return nil, errDown
}

func waitsFirst(ctx context.Context, c *http.Client, url string, most int) (*http.Response, error) {
	for attempt := 0; attempt < most; attempt++ {
		if attempt > 0 {
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(pause()):
			}
		}
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode == http.StatusTooManyRequests {
			resp.Body.Close()
			continue
		}
		return resp, nil
	}
	return nil, errDown
}

func once(c *http.Client, url string) (*http.Response, error) {
	resp, err := c.Get(url)
	if err == nil && resp.StatusCode == http.StatusTooManyRequests {
		resp.Body.Close()
		return nil, errDown
	}
	return resp, err
}

func calleeHasTheResponse(c *http.Client, url string) (resp *http.Response, err error) {
	for range 3 { // unfixed: retryafter
		if resp, err = once(c, url); err == nil {
			break
		}
		time.Sleep(pause())
	}
	return resp, err
}

func stopsOnASignal(c *http.Client, url string, stop chan struct{}) (*http.Response, error) {
	for range 3 { // unfixed: retryafter
		resp, err := c.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		select {
		case <-stop:
			return nil, errDown
		case <-time.After(pause()):
		}
	}
	return nil, errDown
}
