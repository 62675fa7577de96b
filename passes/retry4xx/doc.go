// Package retry4xx defines an Analyzer that reports retries of permanent failures.
//
// # Analyzer retry4xx
//
// retry4xx: report retries of failures that can never succeed
//
// A request that is malformed, forbidden or aimed at nothing gets the same answer
// every time. Repeating it delays the error that the caller needs, uses up rate
// limits, and can lock an account.
//
// Bad:
//
//	if resp.StatusCode != http.StatusOK {
//		time.Sleep(backoff.Jitter(time.Second))
//		continue
//	}
//
// Good:
//
//	if backoff.PermanentStatus(resp.StatusCode) {
//		return fmt.Errorf("get %s: %s", url, resp.Status)
//	}
//	if resp.StatusCode != http.StatusOK {
//		time.Sleep(backoff.Jitter(time.Second))
//		continue
//	}
//
// The statuses are 400, 401, 403, 404, 405, 410 and 422, also when a callee turns
// them into an error. Beyond HTTP, the rule reports code that names a permanent
// error and retries it, such as gRPC's InvalidArgument or context.Canceled. It is
// silent for a 401 after a credential refresh, for a 403 or 404 that the code
// names on purpose, and when the body or the headers decide.
package retry4xx
