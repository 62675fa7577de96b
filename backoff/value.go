//go:build go1.21

// The constraint lets this file use generics in a module with an older go line.

package backoff

import "context"

// DoValue is [Policy.Do] for an operation with a result.
// With an error it returns the zero T.
func DoValue[T any](ctx context.Context, p Policy, op func(context.Context) (T, error)) (T, error) {
	var result T
	err := p.Do(ctx, func(ctx context.Context) error {
		value, err := op(ctx)
		if err == nil {
			result = value
		}
		return err
	})
	return result, err
}
