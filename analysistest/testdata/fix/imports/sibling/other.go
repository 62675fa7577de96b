//go:build plan9

package sibling

const backoff = 2
