package ctxsleep

import (
	"context"
	"errors"
	"net/http"
	"time"

	"example.com/strict/peer"
)

var errDown = errors.New("down")

func sleeps(ctx context.Context, p peer.Peer) error {
	for range 3 { // want `the wait after a failure ignores the context`
		if p.Send(ctx, "a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func receives(ctx context.Context, p peer.Peer) error {
	for range 3 { // want `ctxsleep`
		if p.Send(ctx, "a") == nil {
			return nil
		}
		<-time.After(time.Second)
	}
	return errDown
}

func sleepsInHelper(ctx context.Context, p peer.Peer) error {
	for range 3 { // want `ctxsleep`
		if p.Send(ctx, "a") == nil {
			return nil
		}
		rest()
	}
	return errDown
}

func rest() { time.Sleep(time.Second) }

type worker struct{ ctx context.Context }

func (w *worker) field(p peer.Peer) error {
	for range 3 { // want `ctxsleep`
		if p.Send(w.ctx, "a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	for range 3 { // want `ctxsleep`
		if resp, err := t.next.RoundTrip(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func thrice(ctx context.Context, op func(context.Context) error) error {
	for range 3 { // want `ctxsleep`
		if op(ctx) == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func callsWrapper(ctx context.Context, p peer.Peer) error {
	return thrice(ctx, func(ctx context.Context) error { return p.Send(ctx, "a") })
}

func selects(ctx context.Context, p peer.Peer) error {
	for range 3 {
		if p.Send(ctx, "a") == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return errDown
}

func selectsInHelper(ctx context.Context, p peer.Peer) error {
	for range 3 {
		if p.Send(ctx, "a") == nil {
			return nil
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
	return errDown
}

func sleep(ctx context.Context, d time.Duration) error {
	if ctx == nil {
		time.Sleep(d)
		return nil
	}
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

func noContext(p peer.Peer) error {
	for range 3 {
		if p.Put("a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func background(p peer.Peer) error {
	ctx := context.Background()
	for range 3 {
		if p.Send(ctx, "a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func polls(ctx context.Context, p peer.Peer) error {
	for range 3 {
		if state, _ := p.State("job"); state == "done" {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}
