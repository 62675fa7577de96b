package ctxsleep

import (
	"context"
	"time"
)

func onlyUseOfTime(ctx context.Context, p Peer) error {
	for range 3 { // unfixed: ctxsleep
		if p.Send("a") == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return errDown
}
