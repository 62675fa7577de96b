// Package lasterror defines an Analyzer that reports retries whose exhaustion looks like success.
//
// # Analyzer lasterror
//
// lasterror: report retries that return nil when every attempt has failed
//
// The caller goes on as if the work were done, just when the peer is down. The
// usual cause is a ":=" that hides the error variable which the function returns.
//
// Bad:
//
//	var err error
//	for attempt := range 3 {
//		err := send()
//		if err == nil {
//			break
//		}
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//	}
//	return err
//
// Good:
//
//	var err error
//	for attempt := range 3 {
//		err = send()
//		if err == nil {
//			break
//		}
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//	}
//	return err
//
// The rule is silent when another result shows the failure (false, a status, the
// response) or is a default, when the function does more about it than log it, and
// in functions that return no error.
package lasterror
