package respleak

import (
	"io"
	"log"
	"net/http"
	"time"
)

func leaks(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusBadGateway {
			return resp, nil
		}
		head, _ := io.ReadAll(io.LimitReader(resp.Body, 100))
		log.Printf("%s: %s", resp.Status, head)
		time.Sleep(pause())
	}
	return nil, errDown
}

func mayBeNil(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err == nil && resp.StatusCode != http.StatusBadGateway {
			return resp, nil
		}
		time.Sleep(pause())
	}
	return nil, errDown
}

func defers(c *http.Client, url string) ([]byte, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusBadGateway {
			time.Sleep(pause())
			continue
		}
		return io.ReadAll(resp.Body)
	}
	return nil, errDown
}

func callerReadsTheLast(c *http.Client, url string) (resp *http.Response, err error) {
	for range 3 { // unfixed: respleak
		if resp, err = c.Get(url); err == nil && resp.StatusCode != http.StatusBadGateway {
			break
		}
		time.Sleep(pause())
	}
	return
}

func readsTheLast(c *http.Client, url string) ([]byte, error) {
	var resp *http.Response
	var err error
	for range 3 { // unfixed: respleak
		if resp, err = c.Get(url); err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusBadGateway {
			break
		}
		time.Sleep(pause())
	}
	return io.ReadAll(resp.Body)
}
