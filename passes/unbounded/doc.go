// Package unbounded defines an Analyzer that reports retries that may never end.
//
// # Analyzer unbounded
//
// unbounded: report retries with no cap and no deadline
//
// A retry that cannot give up turns an outage into goroutines that pile up, each
// holding its memory and its connections, and callers that never hear of the
// error. When the server returns, it meets all of them at once.
//
// Bad:
//
//	for {
//		if err := send(); err == nil {
//			return nil
//		}
//		time.Sleep(backoff.Jitter(time.Second))
//	}
//
// Good:
//
//	for attempt := 1; ; attempt++ {
//		err := send()
//		if err == nil || attempt == 10 {
//			return err
//		}
//		time.Sleep(backoff.Jitter(time.Second))
//	}
//
// A cap that does not work is reported too: a count that some failure skips or
// resets, and a timeout that is started anew in each round. The rule is silent
// when a caller's context or a stop signal ends the retry (see ctxonly), and when
// the cap is a setting that may mean "no limit".
package unbounded
