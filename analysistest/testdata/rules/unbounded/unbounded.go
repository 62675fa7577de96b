package unbounded

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"rules/remote"
	"rules/try"
)

func forever(p remote.Peer) {
	for p.Send("x") != nil { // want `an error from Send is retried with no cap or deadline`
		try.Pause()
	}
}

func backgroundEndsNothing(p remote.Peer) error {
	ctx := context.Background()
	for { // want `no cap or deadline`
		if p.Call(ctx) == nil {
			return nil
		}
		if err := try.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

func rateLimitUncounted(ctx context.Context, req *http.Request) (*http.Response, error) {
	for failures := 0; failures < 3 && ctx.Err() == nil; { // want `a 429 from http.Client.Do is retried without counting`
		resp, err := http.DefaultClient.Do(req)
		switch {
		case err != nil:
			failures++
		case resp.StatusCode != http.StatusTooManyRequests:
			return resp, nil
		}
		try.Pause()
	}
	return nil, io.EOF
}

func timeoutRemade(p remote.Peer, tick *time.Ticker) error {
	for { // want `the timeout is started anew in each round`
		select {
		case <-time.After(time.Minute):
			return errors.New("timed out")
		case <-time.After(time.Second):
			if p.Send("x") == nil {
				return nil
			}
		}
	}
}

func countNotPassedOn(p remote.Peer, attempt int) error { // want `is retried`
	err := p.Send("x")
	if err == nil || attempt > 3 {
		return err
	}
	try.Pause()
	return countNotPassedOn(p, attempt)
}

func pageRetriedForever(next func(string) (string, error)) {
	for cursor := "start"; cursor != ""; { // want `no cap or deadline`
		after, err := next(cursor)
		if err != nil {
			try.Pause()
			continue
		}
		cursor = after
	}
}

func stepsBack(p remote.Peer, items []string) {
	for i := 0; i < len(items); i++ { // want `no cap or deadline`
		if p.Send(items[i]) != nil {
			try.Pause()
			i--
		}
	}
}

func capped(p remote.Peer) error {
	for attempt := 1; ; attempt++ {
		if err := p.Send("x"); err == nil || attempt == 5 {
			return err
		}
		try.Pause()
	}
}

func capMayBeOff(p remote.Peer, limit int) error {
	for attempt := 1; ; attempt++ {
		if err := p.Send("x"); err == nil || limit > 0 && attempt >= limit {
			return err
		}
		try.Pause()
	}
}

func deadline(p remote.Peer) error {
	for end := time.Now().Add(time.Minute); ; try.Pause() {
		if err := p.Send("x"); err == nil || time.Now().After(end) {
			return err
		}
	}
}

func callersContext(ctx context.Context, p remote.Peer) error {
	for p.Call(ctx) != nil {
		if err := try.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
	return nil
}

func contextErrorLeaves(ctx context.Context, p remote.Peer) error {
	for {
		if err := p.Call(ctx); err == nil || errors.Is(err, context.Canceled) {
			return err
		}
		try.Pause()
	}
}

type budget struct{ left int }

func (b *budget) again(err error) bool {
	b.left--
	try.Pause()
	return err != nil && b.left > 0
}

func capInHelper(p remote.Peer) (err error) {
	for b := (&budget{3}); ; {
		if err = p.Send("x"); !b.again(err) {
			return err
		}
	}
}
