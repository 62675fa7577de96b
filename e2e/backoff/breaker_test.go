package backoff_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sony/gobreaker/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/backoff"
)

var errDown = errors.New("dependency is down")

// newBreaker opens for a minute after three failures in a row.
func newBreaker() *gobreaker.TwoStepCircuitBreaker[struct{}] {
	return gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     time.Minute,
		ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= 3 },
		// A bad request or a cancelled call says nothing about the dependency's health.
		IsExcluded: func(err error) bool { return backoff.IsPermanent(err) || errors.Is(err, context.Canceled) },
	})
}

func Example_gobreaker() {
	policy := backoff.Policy{Base: time.Millisecond}.WithBreaker(newBreaker().Allow)
	for range 2 {
		fmt.Println(policy.Do(context.Background(), func(context.Context) error { return errDown }))
	}
	// Output:
	// circuit breaker is open after 3 attempts: dependency is down
	// circuit breaker is open after 0 attempts
}

func TestBreakerOpensAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		breaker := newBreaker()
		policy := backoff.Policy{}.WithBreaker(breaker.Allow)
		call := func(result error) (calls int, err error) {
			err = policy.Do(t.Context(), func(context.Context) error { calls++; return result })
			return calls, err
		}

		for range 5 {
			_, err := call(backoff.Permanent(errors.New("bad request")))
			require.EqualError(t, err, "bad request")
		}

		calls, err := call(errDown)
		assert.Equal(t, 3, calls)
		require.ErrorIs(t, err, gobreaker.ErrOpenState)
		require.ErrorIs(t, err, backoff.ErrExhausted)
		require.ErrorIs(t, err, errDown)

		time.Sleep(2 * time.Minute)
		calls, err = call(errDown)
		assert.Equal(t, 1, calls, "a failed probe is not retried")
		require.ErrorIs(t, err, gobreaker.ErrOpenState)

		time.Sleep(2 * time.Minute)
		_, err = call(nil)
		require.NoError(t, err)
		assert.Equal(t, gobreaker.StateClosed, breaker.State())
	})
}
