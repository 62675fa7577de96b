//go:build go1.25

package backoff_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

const (
	dropped = -1 // a peer's answer: the connection breaks
	silent  = -2 // a peer's answer: none, until the request's context ends
)

// A peer is a RoundTripper that gives its answers in turn and repeats the last.
type peer struct {
	answers    []int
	retryAfter string
	stall      bool // failed responses never finish their bodies

	received []string
	contexts []context.Context
	open     int // response bodies not yet closed
}

func answering(answers ...int) *peer { return &peer{answers: answers} }

func (p *peer) RoundTrip(req *http.Request) (*http.Response, error) {
	if p.open > 0 {
		return nil, backoff.Permanent(errors.New("an earlier response is still open"))
	}
	var sent []byte
	if req.Body != nil {
		sent, _ = io.ReadAll(req.Body)
		req.Body.Close()
	}
	p.received = append(p.received, string(sent))
	p.contexts = append(p.contexts, req.Context())
	status := p.answers[min(len(p.received), len(p.answers))-1]
	switch status {
	case dropped:
		return nil, io.ErrUnexpectedEOF
	case silent:
		return nil, hang(req.Context())
	}
	p.open++
	resp := response(status, "Retry-After", p.retryAfter)
	resp.Body = &body{
		Reader: strings.NewReader(fmt.Sprint("answer ", len(p.received))),
		ctx:    req.Context(),
		stall:  p.stall && status >= 400,
		closed: func() { p.open-- },
	}
	return resp, nil
}

// send returns the final status, having checked that its body is the last one, whole.
func (p *peer) send(t *testing.T, policy backoff.Policy, req *http.Request) int {
	t.Helper()
	resp, err := (&backoff.Transport{Base: p, Policy: policy}).RoundTrip(req)
	noError(t, err)
	text, err := io.ReadAll(resp.Body)
	noError(t, err)
	noError(t, resp.Body.Close())
	equal(t, "body", string(text), fmt.Sprint("answer ", len(p.received)))
	p.checkReleased(t)
	return resp.StatusCode
}

// fail returns the error that a client gets.
func (p *peer) fail(t *testing.T, policy backoff.Policy, req *http.Request) *url.Error {
	t.Helper()
	resp, err := (&http.Client{Transport: &backoff.Transport{Base: p, Policy: policy}}).Do(req)
	var failure *url.Error
	if !errors.As(err, &failure) {
		resp.Body.Close()
		t.Fatalf("got status %d, want an error", resp.StatusCode)
	}
	p.checkReleased(t)
	return failure
}

func (p *peer) checkReleased(t *testing.T) {
	t.Helper()
	equal(t, "open responses", p.open, 0)
	for _, ctx := range p.contexts {
		equal(t, "attempt's context has ended", ctx.Err() != nil, true)
	}
}

// A body, like a real one, cannot be read once its context has ended.
type body struct {
	io.Reader
	ctx    context.Context
	stall  bool
	closed func()
}

func (b *body) Read(p []byte) (int, error) {
	if b.stall || b.ctx.Err() != nil {
		return 0, hang(b.ctx)
	}
	return b.Reader.Read(p)
}

func (b *body) Close() error { b.closed(); return nil }

type bodiless struct{}

func (bodiless) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusServiceUnavailable}, nil
}

func TestTransportRepeatsOnlyWhatIsSafe(t *testing.T) {
	for _, c := range []struct {
		method, header, key string
		stream              bool
		sends               int
	}{
		{method: "GET", sends: 2},
		{method: "HEAD", sends: 2},
		{method: "OPTIONS", sends: 2},
		{method: "TRACE", sends: 2},
		{method: "PUT", sends: 2},
		{method: "DELETE", sends: 2},
		{method: "POST", sends: 1},
		{method: "PATCH", sends: 1},
		{method: "POST", header: "Idempotency-Key", key: "k", sends: 2},
		{method: "PATCH", header: "X-Idempotency-Key", key: "k", sends: 2},
		{method: "POST", header: "Idempotency-Key", sends: 1},
		{method: "PUT", stream: true, sends: 1},
	} {
		fake(t, fmt.Sprint(c), func(t *testing.T) {
			var payload io.Reader = strings.NewReader("payload")
			if c.stream {
				payload = io.MultiReader(payload)
			}
			req := request(t, c.method, payload)
			if c.header != "" {
				req.Header.Set(c.header, c.key)
			}
			original := req.Body
			peer := answering(503, 200)
			peer.send(t, backoff.Policy{}, req)
			equal(t, "sends", len(peer.received), c.sends)
			equal(t, "caller's Body", req.Body, original)
		})
	}
	fake(t, "keyless POST after a transport error", func(t *testing.T) {
		peer := answering(dropped, 200)
		equal(t, "error", peer.fail(t, backoff.Policy{}, request(t, http.MethodPost, nil)).Err, io.ErrUnexpectedEOF)
	})
}

func TestTransportStatuses(t *testing.T) {
	for sends, codes := range map[int][]int{
		5: {408, 425, 429, 500, 502, 503, 504},
		1: {200, 304, 400, 401, 404, 409, 412, 501, 505},
	} {
		for _, code := range codes {
			fake(t, fmt.Sprint(code), func(t *testing.T) {
				peer := answering(code)
				equal(t, "status", peer.send(t, backoff.Policy{}, request(t, http.MethodGet, nil)), code)
				equal(t, "sends", len(peer.received), sends)
			})
		}
	}
}

func TestTransport(t *testing.T) {
	get := func(t *testing.T) *http.Request { return request(t, http.MethodGet, nil) }
	fake(t, "gives up on transport errors", func(t *testing.T) {
		err := answering(503, dropped).fail(t, backoff.Policy{}, get(t))
		matches(t, err, backoff.ErrExhausted, io.ErrUnexpectedEOF)
		equal(t, "Timeout", err.Timeout(), false)
	})
	fake(t, "honours Retry-After", func(t *testing.T) {
		peer, start := &peer{answers: []int{429, 200}, retryAfter: "20"}, time.Now()
		equal(t, "status", peer.send(t, backoff.Policy{}, get(t)), 200)
		within(t, "elapsed", time.Since(start), 20*time.Second, 22*time.Second)
	})
	fake(t, "returns a response that asks for too long a wait", func(t *testing.T) {
		peer := &peer{answers: []int{429, 200}, retryAfter: "20"}
		equal(t, "status", peer.send(t, backoff.Policy{MaxRetryAfter: time.Second}, get(t)), 429)
	})
	fake(t, "retries a silent attempt and keeps the next one's body readable", func(t *testing.T) {
		p := backoff.Policy{AttemptTimeout: time.Second, Timeout: time.Minute}
		equal(t, "status", answering(silent, 200).send(t, p, get(t)), 200)
	})
	fake(t, "reports timeouts as such", func(t *testing.T) {
		for _, p := range []backoff.Policy{{Timeout: time.Second}, {AttemptTimeout: time.Second}} {
			equal(t, "Timeout", answering(silent).fail(t, p, get(t)).Timeout(), true)
		}
	})
	fake(t, "is not held up by a stalled error body", func(t *testing.T) {
		peer, start := &peer{answers: []int{503, 200}, stall: true}, time.Now()
		equal(t, "status", peer.send(t, backoff.Policy{}, get(t)), 200)
		within(t, "elapsed", time.Since(start), 0, 100*ms)
	})
	fake(t, "cancellation keeps the status", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		err := (&peer{answers: []int{503}, retryAfter: "20"}).fail(t, backoff.Policy{}, get(t).WithContext(ctx))
		matches(t, err, context.Canceled)
		var status *backoff.StatusError
		equal(t, "has StatusError", errors.As(err, &status), true)
	})
	fake(t, "closes the body of a request it never sends", func(t *testing.T) {
		closed := 0
		p := backoff.Policy{}.WithBreaker(func() (func(error), error) { return nil, errOpen })
		req := request(t, http.MethodPut, &body{closed: func() { closed++ }})
		matches(t, answering(200).fail(t, p, req), errOpen)
		equal(t, "closes", closed, 1)
	})
	fake(t, "stops if the body cannot be rebuilt", func(t *testing.T) {
		req := request(t, http.MethodPut, strings.NewReader("payload"))
		req.GetBody = func() (io.ReadCloser, error) { return nil, errFatal }
		peer := answering(503)
		matches(t, peer.fail(t, backoff.Policy{}, req), errFatal)
		equal(t, "sends", len(peer.received), 1)
	})
	fake(t, "accepts a stub's response without a body", func(t *testing.T) {
		resp, err := (&backoff.Transport{Base: bodiless{}}).RoundTrip(get(t))
		noError(t, err)
		noError(t, resp.Body.Close())
	})
	fake(t, "takes part in one-layer retry", func(t *testing.T) {
		equal(t, "status", answering(503, 200).send(t, backoff.Policy{}, get(t).WithContext(backoff.WithRetrying(t.Context()))), 503)
		peer := answering(200)
		peer.send(t, backoff.Policy{OneLayer: true}, get(t))
		equal(t, "Retrying", backoff.Retrying(peer.contexts[0]), true)
	})
	fake(t, "reports to the breaker and the observer", func(t *testing.T) {
		var rec recorder
		answering(503, 404).send(t, rec.attach(backoff.Policy{}), get(t))
		equal(t, "events", rec.String(), "attempted 1, retried 1, attempted 2, succeeded 2")
		equal(t, "results", fmt.Sprint(rec.results), "[HTTP 503 Service Unavailable <nil>]")
	})
}

func TestTransportOverLoopback(t *testing.T) {
	t.Run("reuses its connection and resends the body", func(t *testing.T) {
		var requests, connections atomic.Int32
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sent, _ := io.ReadAll(r.Body)
			if requests.Add(1) == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			_, _ = w.Write(sent)
		}))
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		server.Start()
		defer server.Close()
		client := &http.Client{Transport: &backoff.Transport{Policy: backoff.Policy{Base: 400 * ms, Jitter: backoff.EqualJitter}}}
		put := func() {
			req, err := http.NewRequest(http.MethodPut, server.URL, strings.NewReader("payload"))
			noError(t, err)
			resp, err := client.Do(req)
			noError(t, err)
			defer resp.Body.Close()
			echo, err := io.ReadAll(resp.Body)
			noError(t, err)
			equal(t, "answer", fmt.Sprint(resp.StatusCode, " ", string(echo)), "200 payload")
		}
		put()
		equal(t, "connections", connections.Load(), 1)
		client.CloseIdleConnections()
		put()
		equal(t, "connections after closing idle ones", connections.Load(), 2)
	})
	t.Run("does not retry a rejected certificate", func(t *testing.T) {
		server := httptest.NewUnstartedServer(http.NotFoundHandler())
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		defer server.Close()
		var rec recorder
		resp, err := (&http.Client{Transport: &backoff.Transport{Policy: rec.attach(backoff.Policy{})}}).Get(server.URL)
		if err == nil {
			resp.Body.Close()
		}
		equal(t, "events", rec.String(), "attempted 1, failed 1")
	})
	t.Run("leaves an upgraded connection usable", func(t *testing.T) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			conn, _, err := http.NewResponseController(w).Hijack()
			if err != nil {
				t.Error(err)
				return
			}
			defer conn.Close()
			fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
			_, _ = io.CopyN(conn, conn, 4)
		}))
		defer server.Close()
		req, err := http.NewRequest(http.MethodGet, server.URL, nil)
		noError(t, err)
		req.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"echo"}}
		resp, err := new(backoff.Transport).RoundTrip(req)
		noError(t, err)
		defer resp.Body.Close()
		_, err = io.WriteString(resp.Body.(io.Writer), "ping")
		noError(t, err)
		echo, err := io.ReadAll(resp.Body)
		noError(t, err)
		equal(t, "echo", string(echo), "ping")
	})
}
