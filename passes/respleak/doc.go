// Package respleak defines an Analyzer that reports responses that a retry leaves open.
//
// # Analyzer respleak
//
// respleak: report retries that leave a failed attempt's response open
//
// An open response holds its connection, so each attempt dials another, just when
// the server is short of them. A deferred Close runs only after the last attempt.
//
// Bad:
//
//	defer resp.Body.Close()
//	if resp.StatusCode >= 500 {
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//		continue
//	}
//
// Good:
//
//	if resp.StatusCode >= 500 {
//		resp.Body.Close()
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//		continue
//	}
//	defer resp.Body.Close()
//
// The rule is silent when the body is read to its end, which frees the connection,
// when the response is handed to code that retrylint cannot see into, and for HEAD.
package respleak
