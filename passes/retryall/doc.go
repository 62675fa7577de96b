// Package retryall defines an Analyzer that reports retries of every error.
//
// # Analyzer retryall
//
// retryall: report retries that never ask what the error is
//
// A rejected argument, a missing permission or a broken constraint fails the same
// way every time. Retrying it adds load, and delays the error that explains it.
//
// Bad:
//
//	for attempt := range 5 {
//		if _, err = client.Get(ctx, req); err == nil {
//			return nil
//		}
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//	}
//
// Good:
//
//	for attempt := range 5 {
//		if _, err = client.Get(ctx, req); status.Code(err) != codes.Unavailable {
//			return err
//		}
//		time.Sleep(backoff.Exponential(time.Second, attempt))
//	}
//
// The rule covers gRPC, SQL and operations that retrylint cannot see into; for
// HTTP see retry4xx. Any test of the error that can end the retry satisfies it,
// other than a test for the end of a context. A wrapper that gives its callers no
// way to stop is reported once, and not at each call. Dialling is not reported.
package retryall
