package backoff

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// PermanentStatus reports whether an HTTP status says that trying again cannot
// help: 501, 505, and every 4xx but those that time or a fresh read can cure
// (408, 409, 412, 421, 423, 425 and 429).
func PermanentStatus(code int) bool {
	switch code {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusPreconditionFailed,
		http.StatusMisdirectedRequest, http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests:
		return false
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return true
	}
	return code >= 400 && code < 500
}

// A StatusError is an HTTP response with a status of 400 or above.
type StatusError struct {
	Code       int
	RetryAfter time.Duration // what the Retry-After header asked for, or 0
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code)))
}

// CheckResponse returns nil for a status below 400. Otherwise its error wraps a
// [*StatusError], and is marked [Permanent] or with the response's Retry-After
// (see [After]). It neither reads nor closes the body.
func CheckResponse(resp *http.Response) error {
	if resp.StatusCode < 400 {
		return nil
	}
	err := &StatusError{Code: resp.StatusCode, RetryAfter: parseRetryAfter(resp.Header)}
	if PermanentStatus(resp.StatusCode) {
		return Permanent(err)
	}
	return After(err, err.RetryAfter)
}

// RetryAfter returns how long to wait after resp, which may be nil: delay, or
// a little over what the Retry-After header asks for if that is longer. When
// the header asks for more than limit, ok is false and the caller should give
// up, since an earlier retry would only be refused.
func RetryAfter(resp *http.Response, delay, limit time.Duration) (wait time.Duration, ok bool) {
	if resp == nil {
		return delay, true
	}
	hint := parseRetryAfter(resp.Header)
	return notBefore(hint, delay), hint <= longer(limit, 0)
}

// parseRetryAfter reads whole seconds or an HTTP date (RFC 9110, section 10.2.3).
// It returns 0 for anything else.
func parseRetryAfter(header http.Header) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if value != "" && strings.Trim(value, "0123456789") == "" {
		seconds, err := strconv.ParseInt(value, 10, 64)
		if err != nil || seconds > int64(forever/time.Second) {
			return forever
		}
		return time.Duration(seconds) * time.Second
	}
	when, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The date is on the server's clock, which may differ from ours.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return longer(when.Sub(now), 0)
}

// Rewind gives req a fresh body, so that it can be sent again. It fails if req
// has a body but no GetBody, which [http.NewRequest] sets only for a
// *bytes.Buffer, *bytes.Reader or *strings.Reader.
func Rewind(req *http.Request) error {
	if req.Body == nil || req.Body == http.NoBody {
		return nil
	}
	if req.GetBody == nil {
		return Permanent(errors.New("rewind request body: the request has no GetBody"))
	}
	body, err := req.GetBody()
	if err != nil {
		return Permanent(fmt.Errorf("rewind request body: %w", err))
	}
	req.Body = body
	return nil
}

// NewIdempotencyKey returns a random UUID for an Idempotency-Key header. Make
// one before the first attempt and send it with each. It prevents duplicates
// only if the server honours it.
func NewIdempotencyKey() string {
	var b [16]byte
	fillRandom(b[:])
	b[6] = b[6]&0x0f | 0x40 // version 4
	b[8] = b[8]&0x3f | 0x80 // RFC 9562 variant
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
