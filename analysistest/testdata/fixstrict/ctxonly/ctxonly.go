package ctxonly

import (
	"context"
	"time"
)

func selects(ctx context.Context, p Peer) error {
	for {
		err := p.Send("a")
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause()):
		}
	}
}

func cannotReportFailure(stop chan struct{}, p Peer) {
	for p.Send("a") != nil { // unfixed: ctxonly
		select {
		case <-stop:
			return
		case <-time.After(pause()):
		}
	}
}
