package retry4xx

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"rules/remote"
	"rules/try"
)

func allButOK(url string) ([]byte, error) {
	for range 3 { // want `a 404 from http.Get is retried, and can never succeed`
		if resp, err := http.Get(url); err == nil && resp.StatusCode == http.StatusOK {
			return io.ReadAll(resp.Body)
		}
		try.Pause()
	}
	return nil, io.EOF
}

func stopListWithGaps(url string) ([]byte, error) {
	for range 3 { // want `a 400 from http.Get is retried`
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		switch resp.StatusCode {
		case http.StatusOK:
			return io.ReadAll(resp.Body)
		case http.StatusNotFound, http.StatusUnauthorized:
			return nil, errors.New(resp.Status)
		}
		try.Pause()
	}
	return nil, io.EOF
}

func throughWrapper(url string) ([]byte, error) {
	return try.Value(func() ([]byte, error) { return remote.Fetch(url) }) // want `a 404 from remote.Fetch is retried`
}

func namesCancellation(ctx context.Context, p remote.Peer) (err error) {
	for range 3 { // want `context.Canceled from Call is retried`
		if err = p.Call(ctx); !errors.Is(err, context.Canceled) && !errors.Is(err, io.EOF) {
			break
		}
		try.Pause()
	}
	return err
}

func classified(url string) (data []byte, err error) {
	for range 3 {
		data, err = remote.Fetch(url)
		var status *remote.StatusError
		if err == nil || errors.As(err, &status) && status.Code < 500 && status.Code != 429 {
			break
		}
		try.Pause()
	}
	return data, err
}

func notFoundOnPurpose(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode != http.StatusNotFound {
			break
		}
		try.Pause()
	}
	return resp, err
}

func bodyDecides(url string) (body []byte, err error) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, _ = io.ReadAll(resp.Body)
		if resp.StatusCode < 400 || !strings.Contains(string(body), "try again") {
			break
		}
		try.Pause()
	}
	return body, nil
}

func refreshesCredentials(req *http.Request, login remote.Peer) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.DefaultClient.Do(req); err != nil || resp.StatusCode != http.StatusUnauthorized {
			break
		}
		if err := login.Send("renew"); err != nil {
			return nil, err
		}
	}
	return resp, err
}

func unseenCallee(p remote.Peer) error { return try.Thrice(func() error { return p.Send("x") }) }
