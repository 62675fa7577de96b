// Package nojitter defines an Analyzer that reports retries whose waits are not random.
//
// # Analyzer nojitter
//
// nojitter: report retries that wait with no randomness
//
// Clients that fail at the same moment and wait the same time come back at the
// same moment. Each wave can knock over a server that was about to recover.
// Exponential backoff makes the waves rarer, but only jitter breaks them up.
//
// Bad:
//
//	for attempt := range 5 {
//		if err = send(ctx); err == nil {
//			return nil
//		}
//		time.Sleep(time.Second << attempt)
//	}
//
// Good:
//
//	for attempt := range 5 {
//		if err = send(ctx); err == nil {
//			return nil
//		}
//		time.Sleep(backoff.Jitter(time.Second << attempt))
//	}
//
// The rule also covers loops that reconnect after a failure, and retry libraries
// whose settings leave jitter off. It is silent when a random source reaches any
// wait of the retry, when the server dictates every wait, and when callers supply
// the delay through a func value or an interface.
package nojitter
