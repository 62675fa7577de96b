// Package ctxonly defines an Analyzer that reports retries that only a caller can end.
//
// # Analyzer ctxonly
//
// ctxonly: report retries that only a context or a stop signal ends
//
// Many contexts have no deadline, and a stop signal comes only at shutdown. Under
// those the retry lasts as long as the outage, and its caller never learns why.
//
// Bad:
//
//	for {
//		if err := send(ctx); err == nil {
//			return nil
//		}
//		if err := backoff.Sleep(ctx, backoff.Jitter(time.Second)); err != nil {
//			return err
//		}
//	}
//
// Good:
//
//	for attempt := 1; ; attempt++ {
//		if err := send(ctx); err == nil || attempt == 10 {
//			return err
//		}
//		if err := backoff.Sleep(ctx, backoff.Jitter(time.Second)); err != nil {
//			return err
//		}
//	}
//
// The rule is silent when the function sets a deadline of its own, when a cap is a
// setting, and for loops that supervise a connection, which are meant to go on.
// A retry that not even a context ends is reported by unbounded.
package ctxonly
