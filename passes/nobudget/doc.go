// Package nobudget defines an Analyzer that reports retries in a fan-out with no budget.
//
// # Analyzer nobudget
//
// nobudget: report retries in a goroutine per item that share no budget
//
// When the peer is down every item fails, and every goroutine retries: a thousand
// items with five attempts make five thousand calls. A shared budget lets a few
// failures be retried, and stops when most are failing.
//
// Bad:
//
//	for _, item := range items {
//		group.Go(func() error {
//			return backoff.Policy{}.Do(ctx, item.Send)
//		})
//	}
//
// Good:
//
//	policy := backoff.Policy{}.WithBudget(new(backoff.Budget))
//	for _, item := range items {
//		group.Go(func() error {
//			return policy.Do(ctx, item.Send)
//		})
//	}
//
// A rate limiter, a circuit breaker or a shared count that the retry consults
// satisfies the rule. It is silent for a pool of workers, for a loop that serves for
// ever, and for goroutines that each dial a connection. It looks for the retry only
// in the package that starts the goroutines.
package nobudget
