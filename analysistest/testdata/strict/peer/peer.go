// Package peer stands for another machine.
package peer

import (
	"context"
	"errors"
)

type Peer interface {
	Send(ctx context.Context, message string) error
	Put(message string) error
	State(job string) (string, error)
}

var (
	ErrRejected = errors.New("rejected")
	ErrBusy     = errors.New("busy")
)
