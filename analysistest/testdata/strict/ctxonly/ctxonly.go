package ctxonly

import (
	"context"
	"errors"
	"time"

	"example.com/strict/peer"
)

func selects(ctx context.Context, p peer.Peer) error {
	for { // want `an error from Send is retried until a context or a stop signal ends it`
		if p.Send(ctx, "a") == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func stopChannel(stop <-chan struct{}, p peer.Peer) {
	for p.Put("a") != nil { // want `ctxonly`
		select {
		case <-stop:
			return
		case <-time.After(time.Second):
		}
	}
}

func leavesOnCancellation(ctx context.Context, p peer.Peer) error {
	for { // want `ctxonly`
		if err := p.Send(ctx, "a"); err == nil || errors.Is(err, context.Canceled) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func persist(ctx context.Context, op func() error) error {
	for ctx.Err() == nil { // want `ctxonly`
		if op() == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return ctx.Err()
}

func callsWrapper(ctx context.Context, p peer.Peer) error {
	return persist(ctx, func() error { return p.Put("a") })
}

func ownDeadline(ctx context.Context, p peer.Peer) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for ctx.Err() == nil {
		if p.Send(ctx, "a") == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return ctx.Err()
}

func optionalCap(ctx context.Context, p peer.Peer, most int) error {
	for attempt := 1; ctx.Err() == nil; attempt++ {
		if err := p.Send(ctx, "a"); err == nil || most > 0 && attempt >= most {
			return err
		}
		time.Sleep(time.Second)
	}
	return ctx.Err()
}

type Schedule interface {
	Next(err error) (time.Duration, bool)
}

func asksSchedule(ctx context.Context, p peer.Peer, s Schedule) error {
	for ctx.Err() == nil {
		err := p.Send(ctx, "a")
		if err == nil {
			return nil
		}
		d, ok := s.Next(err)
		if !ok {
			return err
		}
		time.Sleep(d)
	}
	return ctx.Err()
}

func nothingEndsIt(p peer.Peer) {
	for p.Put("a") != nil {
		time.Sleep(time.Second)
	}
}

func polls(ctx context.Context, p peer.Peer) {
	for ctx.Err() == nil {
		if state, _ := p.State("job"); state == "done" {
			return
		}
		time.Sleep(time.Second)
	}
}

type session struct {
	peer.Peer
	stopped, ready bool
}

func (s *session) stopFlag() {
	for !s.stopped && s.Put("a") != nil { // want `ctxonly`
		time.Sleep(time.Second)
	}
}

func (s *session) join() error {
	if s.Put("join") != nil && !s.ready {
		return peer.ErrBusy
	}
	return nil
}

func (s *session) flagIsTheOperations() {
	for s.join() != nil {
		time.Sleep(time.Second)
	}
}
