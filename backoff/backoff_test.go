//go:build go1.25

package backoff_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/retrylint/retrylint/backoff"
)

const ms = time.Millisecond

var strategies = []backoff.Strategy{backoff.FullJitter, backoff.EqualJitter, backoff.DecorrelatedJitter}

// sample returns the least, mean and greatest of many draws.
func sample(draw func() time.Duration) (least, mean, most time.Duration) {
	draws := make([]time.Duration, 2000)
	var sum float64
	for i := range draws {
		draws[i] = draw()
		sum += float64(draws[i])
	}
	return slices.Min(draws), time.Duration(sum / float64(len(draws))), slices.Max(draws)
}

// fills checks that draws spread evenly from low to high.
func fills(t *testing.T, draw func() time.Duration, low, high time.Duration) {
	t.Helper()
	least, mean, most := sample(draw)
	slack := (high - low) / 40
	within(t, "least", least, low, low+slack)
	within(t, "mean", mean, (low+high)/2-slack, (low+high)/2+slack)
	within(t, "most", most, high-slack, high)
}

func TestDelay(t *testing.T) {
	seed(t)
	for _, c := range []struct {
		name      string
		policy    backoff.Policy
		attempt   int
		low, high time.Duration
	}{
		{"zero value, first wait", backoff.Policy{}, 0, 0, 100 * ms},
		{"zero value doubles", backoff.Policy{}, 3, 0, 800 * ms},
		{"zero value has a ceiling", backoff.Policy{}, 20, 0, 30 * time.Second},
		{"negative fields mean defaults", backoff.Policy{Base: -1, Max: -1}, 0, 0, 100 * ms},
		{"negative attempt", backoff.Policy{}, -3, 0, 100 * ms},
		{"long base lifts the default ceiling", backoff.Policy{Base: time.Hour}, 2, 0, time.Hour},
		{"explicit ceiling beats base", backoff.Policy{Base: time.Hour, Max: time.Second}, 0, 0, time.Second},
		{"equal", backoff.Policy{Jitter: backoff.EqualJitter}, 1, 100 * ms, 200 * ms},
		{"decorrelated", backoff.Policy{Jitter: backoff.DecorrelatedJitter}, 0, 100 * ms, 300 * ms},
		{"unknown strategy is full", backoff.Policy{Jitter: 99}, 0, 0, 100 * ms},
	} {
		t.Run(c.name, func(t *testing.T) {
			fills(t, func() time.Duration { return c.policy.Delay(c.attempt) }, c.low, c.high)
		})
	}
	t.Run("decorrelated grows", func(t *testing.T) {
		// The mean goes from m to (base+3m)/2: 200, 350, 575 ms.
		_, mean, _ := sample(func() time.Duration { return backoff.Policy{Jitter: backoff.DecorrelatedJitter}.Delay(2) })
		within(t, "mean", mean, 545*ms, 605*ms)
	})
}

func TestJitter(t *testing.T) {
	seed(t)
	fills(t, func() time.Duration { return backoff.Jitter(time.Second) }, 500*ms, 1500*ms)
	equal(t, "Jitter(0)", backoff.Jitter(0), 0)
	equal(t, "Jitter(-1s)", backoff.Jitter(-time.Second), 0)
	equal(t, "Jitter(max)", backoff.Jitter(math.MaxInt64), math.MaxInt64)
}

func TestExponential(t *testing.T) {
	seed(t)
	for _, c := range []struct {
		base    time.Duration
		attempt int
		mean    time.Duration
	}{
		{time.Second, 0, time.Second},
		{time.Second, 3, 8 * time.Second},
		{time.Second, 500, 30 * time.Second},
		{time.Minute, 3, time.Minute},
		{0, 500, 0},
	} {
		fills(t, func() time.Duration { return backoff.Exponential(c.base, c.attempt) }, c.mean/2, c.mean*3/2)
	}
}

// A fix that replaces a constant wait promises between one and four times the old total.
func TestReplacingAConstantWaitKeepsPatience(t *testing.T) {
	seed(t)
	for _, d := range []time.Duration{10 * ms, time.Second, 20 * time.Second, time.Hour} {
		for _, c := range []struct {
			name     string
			attempts []int
			delay    func(attempt int) time.Duration
		}{
			{"Exponential", []int{2, 3, 5}, func(i int) time.Duration { return backoff.Exponential(d, i) }},
			{"Policy", []int{2, 3, 5}, backoff.Policy{Base: 2 * d}.Delay},
			{"Policy with Max", []int{2, 20}, backoff.Policy{Base: 2 * d, Max: 8 * d}.Delay},
		} {
			for _, attempts := range c.attempts {
				_, mean, _ := sample(func() (total time.Duration) {
					for i := range attempts - 1 {
						total += c.delay(i)
					}
					return total
				})
				ratio := float64(mean) / float64(d) / float64(attempts-1)
				within(t, fmt.Sprintf("%s, %d attempts %v apart: ratio", c.name, attempts, d), ratio, 0.96, 4) // 4% for sampling
			}
		}
	}
}

func FuzzDelay(f *testing.F) {
	extremes := []int64{math.MinInt64, -1, 0, 1, 2, int64(time.Second), math.MaxInt64 / 3, math.MaxInt64 - 1, math.MaxInt64}
	for _, base := range extremes {
		for _, ceiling := range extremes {
			for _, attempt := range []int{math.MinInt, 0, 62, 63, 64, math.MaxInt} {
				f.Add(base, ceiling, attempt)
			}
		}
	}
	f.Fuzz(func(t *testing.T, base, ceiling int64, attempt int) {
		p := backoff.Policy{Base: time.Duration(base), Max: time.Duration(ceiling)}
		limit := p.Max
		if limit <= 0 {
			limit = max(30*time.Second, p.Base)
		}
		for _, p.Jitter = range strategies {
			within(t, "Delay", p.Delay(attempt), 0, limit)
		}
		within(t, "Jitter", backoff.Jitter(p.Base), max(p.Base/2, 0), math.MaxInt64)
		within(t, "Exponential", backoff.Exponential(p.Base, attempt), max(p.Base/2, 0), math.MaxInt64)
	})
}

func TestSleep(t *testing.T) {
	fake(t, "waits", func(t *testing.T) {
		start := time.Now()
		noError(t, backoff.Sleep(t.Context(), time.Hour))
		equal(t, "slept", time.Since(start), time.Hour)
	})
	fake(t, "ends with the context", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		matches(t, backoff.Sleep(ctx, time.Hour), context.DeadlineExceeded)
		equal(t, "slept", time.Since(start), time.Second)
		matches(t, backoff.Sleep(ctx, 0), context.DeadlineExceeded)
	})
}
