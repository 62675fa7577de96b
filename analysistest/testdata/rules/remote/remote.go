// Package remote holds operations for the other packages to retry.
package remote

import (
	"context"
	"fmt"
	"io"
	"net/http"
)

// A Peer cannot be seen into.
type Peer interface {
	Call(ctx context.Context) error
	State(ctx context.Context) (string, error)
	Send(item string) error
}

type StatusError struct{ Code int }

func (e *StatusError) Error() string { return fmt.Sprint("status ", e.Code) }

func Fetch(url string) ([]byte, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return nil, fmt.Errorf("fetch: %w", &StatusError{resp.StatusCode})
	}
	return io.ReadAll(resp.Body)
}
