// Package retryafter defines an Analyzer that reports retries that ignore Retry-After.
//
// # Analyzer retryafter
//
// retryafter: report retries of a 429 that never read Retry-After
//
// A server that answers 429 often says when to come back. An attempt before then
// is refused too, and may count against the limit or lead to a ban.
//
// Bad:
//
//	if resp.StatusCode == http.StatusTooManyRequests {
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//		continue
//	}
//
// Good:
//
//	if resp.StatusCode == http.StatusTooManyRequests {
//		wait, ok := backoff.RetryAfter(resp, backoff.Exponential(time.Second, attempt), time.Minute)
//		if !ok {
//			return errRateLimited
//		}
//		time.Sleep(wait)
//		continue
//	}
//
// A test such as "not 200" retries a 429 too. The rule is silent when the wait
// comes from another header or from the body, and when the response is handed to
// code that retrylint cannot see into.
package retryafter
