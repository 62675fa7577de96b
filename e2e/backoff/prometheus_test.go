package backoff_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/backoff"
)

// metrics registers a dependency's retry metrics and returns the observer that feeds them.
func metrics(registry prometheus.Registerer, budget *backoff.Budget) func(context.Context, backoff.Event) {
	factory := promauto.With(registry)
	events := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "retry_events_total", Help: "Steps of retries.",
	}, []string{"kind", "attempt"})
	refusals := factory.NewCounter(prometheus.CounterOpts{
		Name: "retry_budget_refusals_total", Help: "Calls ended by the budget.",
	})
	delays := factory.NewHistogram(prometheus.HistogramOpts{
		Name: "retry_delay_seconds", Help: "Waits between attempts.", Buckets: []float64{0.1, 1, 10},
	})
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "retry_budget_available", Help: "Retries the budget would allow now.",
	}, func() float64 { return float64(budget.Available()) })

	return func(_ context.Context, e backoff.Event) {
		events.WithLabelValues(e.Kind.String(), strconv.Itoa(e.Attempt)).Inc()
		if e.Kind == backoff.Retried {
			delays.Observe(e.Delay.Seconds())
		} else if errors.Is(e.Err, backoff.ErrOverBudget) {
			refusals.Inc()
		}
	}
}

func TestPrometheus(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		registry, budget := prometheus.NewPedanticRegistry(), &backoff.Budget{Floor: 2}
		policy := backoff.Policy{}.WithBudget(budget).WithObserver(metrics(registry, budget))

		start := time.Now()
		for _, failures := range []int{0, 1, 9} {
			_ = policy.Do(t.Context(), func(context.Context) error {
				if failures--; failures >= 0 {
					return errDown
				}
				return nil
			})
		}

		require.NoError(t, testutil.GatherAndCompare(registry, strings.NewReader(`
# HELP retry_budget_available Retries the budget would allow now.
# TYPE retry_budget_available gauge
retry_budget_available 0
# HELP retry_budget_refusals_total Calls ended by the budget.
# TYPE retry_budget_refusals_total counter
retry_budget_refusals_total 1
# HELP retry_events_total Steps of retries.
# TYPE retry_events_total counter
retry_events_total{attempt="1",kind="attempted"} 3
retry_events_total{attempt="1",kind="retried"} 2
retry_events_total{attempt="1",kind="succeeded"} 1
retry_events_total{attempt="2",kind="attempted"} 2
retry_events_total{attempt="2",kind="exhausted"} 1
retry_events_total{attempt="2",kind="succeeded"} 1
`), "retry_budget_available", "retry_budget_refusals_total", "retry_events_total"))

		families, err := registry.Gather()
		require.NoError(t, err)
		var waited float64
		for _, family := range families {
			waited += family.GetMetric()[0].GetHistogram().GetSampleSum()
		}
		require.InEpsilon(t, time.Since(start).Seconds(), waited, 1e-9)
	})
}
