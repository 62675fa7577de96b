// Package nestedretry defines an Analyzer that reports retries of operations that retry.
//
// # Analyzer nestedretry
//
// nestedretry: report retries of an operation that itself retries
//
// Attempts multiply: three layers of three attempts send 27 requests for one call,
// and all of them reach a server that is already failing. Retry at one layer, and
// let the others pass the error on.
//
// Bad:
//
//	func sync(ctx context.Context) error {
//		return policy.Do(ctx, fetch) // fetch makes three attempts of its own
//	}
//
// Good:
//
//	func sync(ctx context.Context) error {
//		return fetch(ctx)
//	}
//
// Every layer but the innermost is reported, if the inner retry's last error leads
// to another outer attempt. One resend after a credential refresh is not a layer.
package nestedretry
