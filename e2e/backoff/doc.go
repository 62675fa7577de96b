// Package backoff tests the backoff helper with the modules that it must not
// depend on: a circuit breaker, a metrics client, a database driver, a plotter
// and other retry libraries.
package backoff
