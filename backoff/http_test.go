//go:build go1.25

package backoff_test

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

// response makes a response from a status and pairs of header names and values.
func response(status int, headers ...string) *http.Response {
	resp := &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody}
	for i := 0; i < len(headers); i += 2 {
		resp.Header.Set(headers[i], headers[i+1])
	}
	return resp
}

func request(t *testing.T, method string, body io.Reader) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, "http://peer.test/", body)
	noError(t, err)
	return req
}

func TestStatusClassification(t *testing.T) {
	for permanent, codes := range map[bool][]int{
		true:  {400, 401, 403, 404, 405, 410, 413, 422, 499, 501, 505},
		false: {0, 200, 204, 304, 408, 409, 412, 421, 423, 425, 429, 500, 502, 503, 504, 529},
	} {
		for _, code := range codes {
			err := backoff.CheckResponse(&http.Response{StatusCode: code})
			if backoff.PermanentStatus(code) != permanent || backoff.IsPermanent(err) != permanent {
				t.Errorf("status %d: want permanent = %v", code, permanent)
			}
			var status *backoff.StatusError
			if code < 400 {
				noError(t, err)
			} else if !errors.As(err, &status) || status.Code != code {
				t.Errorf("status %d: got error %v", code, err)
			}
		}
	}
	equal(t, "message", (&backoff.StatusError{Code: 503}).Error(), "HTTP 503 Service Unavailable")
	equal(t, "message", (&backoff.StatusError{Code: 529}).Error(), "HTTP 529")
}

func TestRetryAfter(t *testing.T) {
	// The fake clock starts at midnight UTC on 1 January 2000.
	const delay = 2 * time.Second
	for _, c := range []struct {
		name, header, date string
		floor              time.Duration // 0 if the header should change nothing
	}{
		{"seconds", "30", "", 30 * time.Second},
		{"padded", " 030 ", "", 30 * time.Second},
		{"at the limit", "60", "", time.Minute},
		{"IMF date", "Sat, 01 Jan 2000 00:00:30 GMT", "", 30 * time.Second},
		{"RFC 850 date", "Saturday, 01-Jan-00 00:00:30 GMT", "", 30 * time.Second},
		{"asctime date", "Sat Jan  1 00:00:30 2000", "", 30 * time.Second},
		{"server's clock differs", "Sat, 01 Jan 2000 05:00:30 GMT", "Sat, 01 Jan 2000 05:00:00 GMT", 30 * time.Second},
		{"past date", "Fri, 31 Dec 1999 23:00:00 GMT", "", 0},
		{"shorter than the delay", "1", "", 0},
		{"absent", "", "", 0},
		{"negative", "-30", "", 0},
		{"words", "soon", "", 0},
	} {
		fake(t, c.name, func(t *testing.T) {
			resp := response(503, "Retry-After", c.header, "Date", c.date)
			defer resp.Body.Close()
			low, high := delay, delay
			if c.floor > 0 {
				low, high = c.floor, c.floor*11/10
			}
			fills(t, func() time.Duration {
				wait, ok := backoff.RetryAfter(resp, delay, time.Minute)
				equal(t, "ok", ok, true)
				return wait
			}, low, high)
		})
	}
	t.Run("no response", func(t *testing.T) {
		wait, ok := backoff.RetryAfter(nil, delay, time.Minute)
		equal(t, "wait", wait, delay)
		equal(t, "ok", ok, true)
	})
}

func TestRewind(t *testing.T) {
	req := request(t, http.MethodPost, strings.NewReader("payload"))
	for range 2 {
		noError(t, backoff.Rewind(req))
		body, err := io.ReadAll(req.Body)
		noError(t, err)
		equal(t, "body", string(body), "payload")
	}

	req.GetBody = func() (io.ReadCloser, error) { return nil, errFatal }
	matches(t, backoff.Rewind(req), errFatal)

	req.GetBody = nil
	equal(t, "stream is permanent", backoff.IsPermanent(backoff.Rewind(req)), true)

	noError(t, backoff.Rewind(request(t, http.MethodGet, nil)))
	noError(t, backoff.Rewind(request(t, http.MethodPost, http.NoBody)))
}

func TestNewIdempotencyKey(t *testing.T) {
	uuid := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	seen := map[string]bool{}
	for range 1000 {
		key := backoff.NewIdempotencyKey()
		if !uuid.MatchString(key) || seen[key] {
			t.Fatalf("key %q is malformed or repeated", key)
		}
		seen[key] = true
	}
}
