package backoff

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"time"
)

// drainLimit is the most of a failed response that is worth reading to keep its connection.
const drainLimit = 64 << 10

// A Transport is an [http.RoundTripper] that retries what is safe to repeat:
// a GET, HEAD, OPTIONS, TRACE, PUT or DELETE, or any request with an
// Idempotency-Key or X-Idempotency-Key header, provided that its body can be
// rewound (see [Rewind]). Other requests are sent once.
//
// It retries transport errors other than a rejected certificate, and the
// statuses 408, 425, 429 and 5xx but 501 and 505, no sooner than Retry-After
// allows. Any other status counts as success for a breaker or an observer.
//
// When it gives up on a status, it returns that response unread and no error,
// as any RoundTripper would. The zero value is ready to use.
type Transport struct {
	// Base sends each attempt. The default is http.DefaultTransport.
	Base http.RoundTripper
	// Policy paces the attempts. Its timeouts also cover reading the response's
	// body, and its RetryIf sees a status as a *StatusError.
	Policy Policy
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	p := t.Policy
	if !repeatable(req) {
		p.RetryIf = func(error) bool { return false }
	}
	ctx, cancel := withOptionalTimeout(req.Context(), p.Timeout)
	l := p.Start(ctx)
	resp, err := t.retry(l, req)
	if l.attempts == 0 && req.Body != nil {
		_ = req.Body.Close() // A RoundTripper closes the body even if it sends nothing.
	}
	if err != nil {
		cancel()
		return nil, err
	}
	cancelOnClose(resp, cancel)
	return resp, nil
}

// CloseIdleConnections passes [http.Client.CloseIdleConnections] on to the base transport.
func (t *Transport) CloseIdleConnections() {
	if base, ok := t.base().(interface{ CloseIdleConnections() }); ok {
		base.CloseIdleConnections()
	}
}

func (t *Transport) base() http.RoundTripper {
	if t.Base == nil {
		return http.DefaultTransport
	}
	return t.Base
}

// retry differs from Policy.Do in that a failed response stays open until it is
// certain that another attempt will replace it.
func (t *Transport) retry(l *Loop, req *http.Request) (*http.Response, error) {
	for {
		done, err := l.admit()
		if err != nil {
			return nil, l.finish(err)
		}
		resp, abort, err := t.attempt(l, req, done)
		if err == nil {
			return resp, l.finish(nil)
		}
		delay, err := l.plan(err)
		if err != nil {
			err = l.finish(err)
			if resp != nil && l.ctx.Err() == nil {
				return resp, nil
			}
			discard(resp, abort, 0)
			return nil, err
		}
		due := time.Now().Add(delay)
		discard(resp, abort, delay)
		if err = Sleep(l.ctx, time.Until(due)); err != nil {
			return nil, l.finish(l.interrupted(err))
		}
	}
}

// attempt sends req once. A status worth retrying gives both a response and an
// error. abort interrupts a read of the response's body.
func (t *Transport) attempt(l *Loop, req *http.Request, done func(error)) (resp *http.Response, abort context.CancelFunc, err error) {
	ctx := l.ctx
	if l.policy.OneLayer {
		ctx = WithRetrying(ctx)
	}
	ctx, abort = withOptionalTimeout(ctx, l.policy.AttemptTimeout)
	err = errPanicked
	if done != nil {
		defer func() { done(err) }()
	}
	resp, err = t.send(req.Clone(ctx), l.attempts > 1)
	if err != nil {
		abort()
		return nil, abort, err
	}
	cancelOnClose(resp, abort)
	if transientStatus(resp.StatusCode) {
		return resp, abort, CheckResponse(resp)
	}
	return resp, abort, nil
}

func (t *Transport) send(req *http.Request, again bool) (*http.Response, error) {
	if again {
		if err := Rewind(req); err != nil {
			return nil, err
		}
	}
	resp, err := t.base().RoundTrip(req)
	var rejected *tls.CertificateVerificationError
	if errors.As(err, &rejected) {
		return nil, Permanent(err)
	}
	return resp, err
}

func repeatable(req *http.Request) bool {
	if req.Body != nil && req.Body != http.NoBody && req.GetBody == nil {
		return false
	}
	switch req.Method {
	case "", http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete:
		return true
	}
	return req.Header.Get("Idempotency-Key") != "" || req.Header.Get("X-Idempotency-Key") != ""
}

// transientStatus is narrower than !PermanentStatus: a transport can only send
// the same request again, which does not cure a conflict.
func transientStatus(code int) bool {
	switch code {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		return true
	}
	return code >= 500 && code < 600 && !PermanentStatus(code)
}

// discard closes a failed response. It first reads the body, for no longer than
// patience, since only a connection that was read to the end can be reused.
func discard(resp *http.Response, abort context.CancelFunc, patience time.Duration) {
	if resp == nil {
		return
	}
	timer := time.AfterFunc(patience, abort)
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, resp.Body, drainLimit)
	_ = resp.Body.Close()
}

// cancelOnClose keeps the response's context alive for as long as its body needs it.
func cancelOnClose(resp *http.Response, cancel context.CancelFunc) {
	if resp.Body == nil {
		resp.Body = http.NoBody // http.Client forgives this in a RoundTripper, so we do too.
	}
	// After an upgrade the body is the connection, which must stay writable and outlives the context.
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		cancel()
		return
	}
	resp.Body = &cancelBody{resp.Body, cancel}
}

type cancelBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b *cancelBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

// Timeout lets the [*url.Error] of an [http.Client] report a timeout: it asks
// the error it holds, without unwrapping it.
func (e *stopError) Timeout() bool {
	var last interface{ Timeout() bool }
	return errors.Is(e.reason, context.DeadlineExceeded) || errors.As(e.last, &last) && last.Timeout()
}
