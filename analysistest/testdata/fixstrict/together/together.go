package together

import (
	"context"
	"net/http"
	"time"
)

func everything(ctx context.Context, c *http.Client, url string) (*http.Response, error) {
	for attempt := range 20 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode == http.StatusOK {
			return resp, nil
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, nil
}

func constantWait(ctx context.Context, c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err == nil && resp.StatusCode == http.StatusOK {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, http.ErrHandlerTimeout
}

func noWaitAndNoCap(c *http.Client, url string) (*http.Response, error) {
	for {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode == http.StatusOK {
			return resp, nil
		}
	}
}
