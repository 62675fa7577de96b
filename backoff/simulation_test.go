//go:build go1.25

package backoff_test

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

func TestSimulateLayers(t *testing.T) {
	fake(t, "three layers of three attempts", func(t *testing.T) {
		for oneLayer, want := range map[bool]int{false: 27, true: 3} {
			p, op := backoff.Policy{Attempts: 3, OneLayer: oneLayer}, returning(errFlaky)
			call := op.run
			for range 3 {
				inner := call
				call = func(ctx context.Context) error { return p.Do(ctx, inner) }
			}
			matches(t, call(t.Context()), backoff.ErrExhausted, errFlaky)
			t.Logf("OneLayer %v: %d calls", oneLayer, len(op.calls))
			equal(t, "calls", len(op.calls), want)
		}
	})
}

func TestSimulateBudget(t *testing.T) {
	// load sends 100 requests a second for a minute to a dependency that fails
	// half its calls, and returns the calls made for each request.
	load := func(t *testing.T, p backoff.Policy) float64 {
		const requests = 6000
		var (
			mu     sync.Mutex
			random = rand.New(rand.NewPCG(1, 2))
			calls  int
			wg     sync.WaitGroup
		)
		for range requests {
			wg.Go(func() {
				_ = p.Do(t.Context(), func(context.Context) error {
					mu.Lock()
					defer mu.Unlock()
					if calls++; random.IntN(2) == 0 {
						return errFlaky
					}
					return nil
				})
			})
			time.Sleep(10 * ms)
		}
		wg.Wait()
		t.Logf("load: %.3f times normal", float64(calls)/requests)
		return float64(calls) / requests
	}
	fake(t, "without", func(t *testing.T) {
		within(t, "load", load(t, backoff.Policy{}), 1.85, 2) // 1 + 1/2 + 1/4 + 1/8 + 1/16
	})
	fake(t, "with", func(t *testing.T) {
		within(t, "load", load(t, backoff.Policy{}.WithBudget(new(backoff.Budget))), 1.09, 1.11)
	})
}

// The model and the expected counts are those of aws-samples/aws-arch-backoff-simulator.
func TestSimulateContention(t *testing.T) {
	for _, c := range []struct {
		name     string
		strategy backoff.Strategy
		base     time.Duration
		want     float64
	}{
		// That simulator doubles its 5 ms base before the first exponential wait.
		{"full", backoff.FullJitter, 10 * ms, 796},
		{"equal", backoff.EqualJitter, 10 * ms, 812},
		{"decorrelated", backoff.DecorrelatedJitter, 5 * ms, 1001},
	} {
		fake(t, c.name, func(t *testing.T) {
			const runs = 20
			p := backoff.Policy{Attempts: math.MaxInt, Base: c.base, Max: 2 * time.Second, Jitter: c.strategy}
			total := 0
			for run := range uint64(runs) {
				total += contend(t, p, run)
			}
			mean := float64(total) / runs
			t.Logf("%.0f writes, against %.0f", mean, c.want)
			within(t, "writes", mean, 0.9*c.want, 1.1*c.want)
		})
	}
}

// contend has 100 clients each make one optimistic write to the same row, and
// returns how many writes were tried.
func contend(t *testing.T, p backoff.Policy, run uint64) int {
	var version, writes atomic.Int32
	var wg sync.WaitGroup
	for client := range uint64(100) {
		random := rand.New(rand.NewPCG(run, client))
		hop := func() { time.Sleep(10*ms + time.Duration(random.NormFloat64()*float64(2*ms))) }
		wg.Go(func() {
			err := p.Do(t.Context(), func(context.Context) error {
				hop()
				read := version.Load()
				hop()
				hop()
				writes.Add(1)
				won := version.CompareAndSwap(read, read+1)
				hop()
				if !won {
					return errFlaky
				}
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	return int(writes.Load())
}
