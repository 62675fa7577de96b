package fixes_test

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A busy machine can make a wait longer but never shorter, so the tests of timing
// look at the shortest.

func TestNoJitterSpreadsWaitsOut(t *testing.T) {
	waits := func(p program) (waits []time.Duration) {
		s := newServer(t, http.StatusServiceUnavailable, 1)
		var urls []string
		for i := range 60 {
			urls = append(urls, s.url+"/"+strconv.Itoa(i))
		}
		require.Empty(t, p.run(t, "NoJitter", urls...))
		for i := range urls {
			waits = append(waits, s.gaps("/"+strconv.Itoa(i))...)
		}
		require.Len(t, waits, len(urls))
		return waits
	}
	assert.GreaterOrEqual(t, slices.Min(waits(before)), time.Second)

	spread := waits(after)
	assert.GreaterOrEqual(t, slices.Min(spread), 500*time.Millisecond)
	assert.Less(t, slices.Min(spread), 950*time.Millisecond)
	assert.Greater(t, slices.Max(spread)-slices.Min(spread), 500*time.Millisecond)
}

func TestNoDelayBacksOff(t *testing.T) {
	gaps := func(p program) []time.Duration {
		s := newServer(t, http.StatusServiceUnavailable, always)
		assert.Equal(t, "server said failure 5", p.run(t, "NoDelay", s.url))
		require.Len(t, s.gaps("/"), 4)
		return s.gaps("/")
	}
	assert.Less(t, slices.Min(gaps(before)[2:]), 200*time.Millisecond)
	for i, gap := range gaps(after) {
		assert.GreaterOrEqual(t, gap, 50*time.Millisecond<<i)
	}
}

func TestUnboundedEndsWithTheLastError(t *testing.T) {
	t.Run("before", func(t *testing.T) {
		s := newServer(t, http.StatusServiceUnavailable, 100)
		assert.Empty(t, before.run(t, "Unbounded", s.url))
		assert.Len(t, s.requests("/"), 101)
	})
	t.Run("after", func(t *testing.T) {
		s := newServer(t, http.StatusServiceUnavailable, 100)
		assert.Equal(t, "gave up after 10 attempts: server said failure 10", after.run(t, "Unbounded", s.url))
		assert.Len(t, s.requests("/"), 10)
	})
	t.Run("the last attempt may succeed", func(t *testing.T) {
		assert.Empty(t, after.run(t, "Unbounded", newServer(t, http.StatusServiceUnavailable, 9).url))
	})
}

func TestRetry4xxAsksOnce(t *testing.T) {
	for _, test := range []struct {
		name     string
		program  program
		status   int
		requests int
		err      string
	}{
		{"before", before, http.StatusNotFound, 3, "no luck"},
		{"after", after, http.StatusNotFound, 1, "HTTP 404 Not Found"},
		{"a 429 is still retried", after, http.StatusTooManyRequests, 3, "no luck"},
		{"a 503 is still retried", after, http.StatusServiceUnavailable, 3, "no luck"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newServer(t, test.status, always)
			assert.Equal(t, test.err, test.program.run(t, "Retry4xx", s.url))
			assert.Len(t, s.requests("/"), test.requests)
		})
	}
}

func TestNonIdempotentSendsOneKey(t *testing.T) {
	keys := func(p program) (keys []string) {
		s := newServer(t, http.StatusBadGateway, 2)
		require.Empty(t, p.run(t, "NonIdempotent", s.url))
		for _, r := range s.requests("/orders") {
			assert.Equal(t, "one apple", r.body)
			assert.Equal(t, "text/plain", r.header.Get("Content-Type"))
			keys = append(keys, r.header.Get("Idempotency-Key"))
		}
		require.Len(t, keys, 3)
		return keys
	}
	assert.Equal(t, []string{"", "", ""}, keys(before))

	order := keys(after)
	assert.NotEmpty(t, order[0])
	assert.Equal(t, []string{order[0], order[0], order[0]}, order)
	assert.NotEqual(t, order[0], keys(after)[0], "another order needs another key")
}

func TestBodyReuseSendsTheWholeBody(t *testing.T) {
	bodies := func(p program) (bodies []string) {
		s := newServer(t, http.StatusBadGateway, 1)
		require.Empty(t, p.run(t, "BodyReuse", s.url))
		for _, r := range s.requests("/") {
			bodies = append(bodies, r.body)
		}
		return bodies
	}
	assert.Equal(t, []string{"one apple", ""}, bodies(before))
	assert.Equal(t, []string{"one apple", "one apple"}, bodies(after))
}
