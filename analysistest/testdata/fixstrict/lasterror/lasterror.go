package lasterror

import (
	"fmt"
	"log"
	"net/http"
	"net/url"
	"time"
)

func shadows(p Peer) error {
	var err error
	for range 3 {
		if err := p.Send("a"); err == nil {
			break
		}
		time.Sleep(pause())
	}
	return err
}

func shadowsOneOfTwo(p Peer) (*url.URL, error) {
	var err error
	for range 3 {
		u, err := p.Get("a")
		if err == nil {
			return u, nil
		}
		time.Sleep(pause())
	}
	if err != nil {
		return nil, fmt.Errorf("get: %w", err)
	}
	return nil, nil
}

func drops(p Peer) error {
	for range 3 {
		err := p.Send("a")
		if err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	log.Print("giving up")
	return nil
}

func dropsAStatus(c *http.Client, url string) (*http.Response, error) {
	for range 3 {
		resp, err := c.Get(url)
		if err == nil {
			if resp.StatusCode != http.StatusBadGateway {
				return resp, nil
			}
			resp.Body.Close()
		}
		time.Sleep(pause())
	}
	return nil, nil
}

func successBreaks(p Peer) error {
	for range 3 { // unfixed: lasterror
		err := p.Send("a")
		if err == nil {
			break
		}
		time.Sleep(pause())
	}
	return nil
}
