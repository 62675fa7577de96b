package respleak

import (
	"errors"
	"io"
	"net/http"
	"time"
)

var errDown = errors.New("down")

func neverClosed(c *http.Client, url string) (*http.Response, error) {
	for range 3 { // want `a 5.. from http.Client.Get is retried with its body still open`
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

func deferred(c *http.Client, url string) error {
	for range 3 { // want `respleak`
		resp, err := c.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode < 500 {
			_, err := io.Copy(io.Discard, resp.Body)
			return err
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func onOnePath(c *http.Client, url string) (*http.Response, error) {
	for range 3 { // want `a 429 from`
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		switch {
		case resp.StatusCode >= 500:
			resp.Body.Close()
		case resp.StatusCode != 429:
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func readsOnlyAPart(c *http.Client, url string) (*http.Response, error) {
	for range 3 { // want `respleak`
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		io.ReadAll(io.LimitReader(resp.Body, 100))
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func recurses(c *http.Client, url string, left int) error { // want `respleak`
	resp, err := c.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 && left > 0 {
		time.Sleep(time.Second)
		return recurses(c, url, left-1)
	}
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}

type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

func throughDoer(d Doer, req *http.Request) (*http.Response, error) {
	for range 3 { // want `respleak`
		resp, err := d.Do(req)
		if err == nil && resp.StatusCode < 500 {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func closes(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func closesInHelper(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		discard(resp)
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func discard(resp *http.Response) {
	if resp != nil && resp.Body != nil {
		defer resp.Body.Close()
	}
}

func handsOn(c *http.Client, url string, release func(io.Closer)) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		release(resp.Body)
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func readsToTheEnd(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		io.Copy(io.Discard, resp.Body)
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func closesAtTheTop(c *http.Client, url string) (resp *http.Response, err error) {
	for range 3 {
		if resp != nil {
			resp.Body.Close()
			time.Sleep(time.Second)
		}
		if resp, err = c.Get(url); err == nil && resp.StatusCode < 500 {
			break
		}
	}
	return resp, err
}

func head(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Head(url)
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

func transportErrorsOnly(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func once(c *http.Client, url string) error {
	resp, err := c.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return errDown
	}
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}

func defersInCallee(c *http.Client, url string) error {
	for range 3 {
		if once(c, url) == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func defersAHelper(c *http.Client, url string) (body []byte, err error) {
	attempt := func() error {
		resp, err := c.Get(url)
		if err != nil {
			return err
		}
		defer discard(resp)
		if resp.StatusCode >= 500 {
			return errDown
		}
		body, err = io.ReadAll(resp.Body)
		return err
	}
	for range 3 {
		if err = attempt(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return body, err
}

func closesUnlessStreaming(c *http.Client, url string, streaming bool) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		closed := false
		if !streaming {
			closed = resp.Body.Close() == nil
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		time.Sleep(time.Second)
		println(closed)
	}
	return nil, errDown
}
