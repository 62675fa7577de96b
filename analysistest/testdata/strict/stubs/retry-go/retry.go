// Package retry has the signatures that retrylint knows this library by.
package retry

import "context"

type Option func()

func Do(op func() error, options ...Option) error { return op() }
func Attempts(uint) Option                        { return nil }
func Context(context.Context) Option              { return nil }
func RetryIf(func(error) bool) Option             { return nil }
