// Package ctxsleep defines an Analyzer that reports waits that ignore a context.
//
// # Analyzer ctxsleep
//
// ctxsleep: report waits between attempts that ignore a context
//
// A goroutine that sleeps through a cancellation holds up shutdown, and keeps its
// locks and memory for a caller that has gone.
//
// Bad:
//
//	if err = send(ctx); err != nil {
//		time.Sleep(delay)
//		continue
//	}
//
// Good:
//
//	if err = send(ctx); err != nil {
//		if err := backoff.Sleep(ctx, delay); err != nil {
//			return err
//		}
//		continue
//	}
//
// The context may be a parameter, a variable, a field that the operation is given,
// or the request's in a RoundTrip method. The rule also covers a retry library that
// is not given the context. It is silent when a stop channel can end the wait.
package ctxsleep
