// Package nonidempotent defines an Analyzer that reports POSTs that are resent with no idempotency key.
//
// # Analyzer nonidempotent
//
// nonidempotent: report a POST or PATCH that is resent with no idempotency key
//
// After a timeout, a broken connection or a 5xx, the server may already have acted
// on the request. Without a key that stays the same across attempts it cannot tell
// the retry from a new request, so a customer is charged or mailed twice.
//
// Bad:
//
//	for range 3 {
//		req, _ := http.NewRequest("POST", url, bytes.NewReader(order))
//		if resp, err = client.Do(req); err == nil {
//			break
//		}
//		time.Sleep(backoff.Jitter(time.Second))
//	}
//
// Good:
//
//	key := backoff.NewIdempotencyKey()
//	for range 3 {
//		req, _ := http.NewRequest("POST", url, bytes.NewReader(order))
//		req.Header.Set("Idempotency-Key", key)
//		if resp, err = client.Do(req); err == nil {
//			break
//		}
//		time.Sleep(backoff.Jitter(time.Second))
//	}
//
// A key helps only if the server honours it. The rule is silent when only clear
// refusals are retried (429, 401, a refused connection), and for a POST that is
// plainly harmless to repeat: a token request, a search, a GraphQL query, a
// model completion, or a ranged or content-addressed upload.
package nonidempotent
