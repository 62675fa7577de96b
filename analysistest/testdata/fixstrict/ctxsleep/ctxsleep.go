package ctxsleep

import (
	"context"
	"net/url"
	"sync"
	"time"
)

func returnsError(ctx context.Context, p Peer) (*url.URL, error) {
	for range 3 {
		if u, err := p.Get("a"); err == nil {
			return u, nil
		}
		time.Sleep(pause() + time.Second) // let it recover
	}
	return nil, errDown
}

func receives(ctx context.Context, p Peer) {
	for attempt := range 3 {
		if attempt > 0 {
			<-time.After(pause())
		}
		if p.Send("a") == nil {
			return
		}
	}
}

func recurses(ctx context.Context, p Peer, left int) error {
	err := p.Send("a")
	if err != nil && left > 0 {
		time.Sleep(pause())
		return recurses(ctx, p, left-1)
	}
	return err
}

func getsACapFirst(ctx context.Context, p Peer) error {
	for {
		err := p.Send("a")
		if err == nil {
			return nil
		}
		time.Sleep(pause())
	}
}

func wouldKeepTheLock(ctx context.Context, p Peer, mu *sync.Mutex) error {
	mu.Lock()
	for { // unfixed: ctxonly, ctxsleep
		if p.Send("a") == nil || ctx.Err() != nil {
			break
		}
		time.Sleep(pause())
	}
	mu.Unlock()
	return ctx.Err()
}

func cleansUp(ctx context.Context, undo func(context.Context, string) error) (err error) {
	for range 3 { // unfixed: ctxsleep
		if err = undo(context.Background(), "a"); err == nil {
			break
		}
		time.Sleep(pause())
	}
	return err
}
