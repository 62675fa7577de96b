package nojitter

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"rules/remote"
	"rules/try"
)

func jitteredElsewhere(ctx context.Context, p remote.Peer) (err error) {
	for attempt := range 5 {
		if err = p.Call(ctx); err == nil {
			return nil
		}
		time.Sleep(try.Spread(time.Second << attempt))
	}
	return err
}

func clockDigits(ctx context.Context, p remote.Peer) (err error) {
	for range 5 {
		if err = p.Call(ctx); err == nil {
			return nil
		}
		time.Sleep(time.Second + time.Duration(time.Now().UnixNano()%1e9))
	}
	return err
}

func replaceable(ctx context.Context, p remote.Peer, delay func(int) time.Duration) (err error) {
	for attempt := range 5 {
		if err = p.Call(ctx); err == nil {
			return nil
		}
		time.Sleep(delay(attempt))
	}
	return err
}

func dictatedAndClamped(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || attempt == 3 {
			return resp, err
		}
		seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
		if err != nil {
			return nil, err
		}
		delay := time.Duration(seconds) * time.Second
		if delay > time.Minute {
			delay = time.Minute
		}
		time.Sleep(delay)
	}
}

func spreadSet(p remote.Peer) error {
	return policy{time.Second, time.Second}.do(func() error { return p.Send("x") })
}

func onlyOnce(ctx context.Context, p remote.Peer) (err error) {
	for range 1 {
		if err = p.Call(ctx); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
