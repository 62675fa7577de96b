// Package nodelay defines an Analyzer that reports retries that do not wait.
//
// # Analyzer nodelay
//
// nodelay: report retries that repeat a remote call at once
//
// A retry with no wait spends all its attempts within the same outage, and
// multiplies the load on a server just when it is failing. A reconnect loop with
// no wait spins for as long as its peer is down.
//
// Bad:
//
//	for range 5 {
//		if conn, err = net.Dial("tcp", addr); err == nil {
//			return conn, nil
//		}
//	}
//
// Good:
//
//	for attempt := range 5 {
//		if attempt > 0 {
//			time.Sleep(backoff.Policy{}.Delay(attempt - 1))
//		}
//		if conn, err = net.Dial("tcp", addr); err == nil {
//			return conn, nil
//		}
//	}
//
// Each way of failing is judged by itself, so a loop that waits after a 503 but
// not after a transport error is reported. The rule is silent for a single second
// try, and when something changes between attempts: a refreshed token, another
// endpoint, or a new read after a conflict.
package nodelay
