// Package nocap defines an Analyzer that reports delays that grow without limit.
//
// # Analyzer nocap
//
// nocap: report exponential delays with no working ceiling
//
// A delay that doubles from one second passes an hour at the 13th failure, long
// after the server is back. At the 35th it overflows, and the waits turn to none.
//
// Bad:
//
//	for attempt := range 50 {
//		...
//		time.Sleep(backoff.Jitter(time.Second << attempt))
//	}
//
// Good:
//
//	for attempt := range 50 {
//		...
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//	}
//
// A ceiling that comes too late is reported too: min(time.Second<<attempt, limit)
// overflows before it is compared. The rule is silent for up to 15 attempts (34
// with such a ceiling), for a cap that is a setting, under a deadline, and when
// the exponent itself is limited.
package nocap
