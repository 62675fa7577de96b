package nojitter

import (
	"bufio"
	"context"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"rules/remote"
	"rules/try"
)

func constant(ctx context.Context, p remote.Peer) (err error) {
	for range 5 { // want `the 2s wait after a failure has no jitter`
		if err = p.Call(ctx); err == nil {
			return nil
		}
		time.Sleep(2 * time.Second)
	}
	return err
}

func doublingThroughHelper(ctx context.Context, p remote.Peer) error {
	for delay := time.Second; ; delay *= 2 { // want `the exponential wait`
		if p.Call(ctx) == nil {
			return nil
		}
		if err := try.Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

func table(ctx context.Context, p remote.Peer) (err error) {
	for _, delay := range []time.Duration{0, time.Second, time.Minute} { // want `no jitter`
		time.Sleep(delay)
		if err = p.Call(ctx); err == nil {
			break
		}
	}
	return err
}

func jump(ctx context.Context, p remote.Peer) error {
	tries := 0
again:
	err := p.Call(ctx)
	if tries++; err != nil && tries < 3 {
		<-time.After(time.Second)
		goto again // want `no jitter`
	}
	return err
}

func recursion(ctx context.Context, p remote.Peer, left int) error { // want `no jitter`
	err := p.Call(ctx)
	if err != nil && left > 0 {
		time.Sleep(time.Second)
		return recursion(ctx, p, left-1)
	}
	return err
}

func mutual(ctx context.Context, p remote.Peer, left int) error {
	if err := p.Call(ctx); err != nil {
		return later(ctx, p, left, err)
	}
	return nil
}

func later(ctx context.Context, p remote.Peer, left int, err error) error { // want `no jitter`
	if left == 0 {
		return err
	}
	time.Sleep(time.Second)
	return mutual(ctx, p, left-1)
}

var sleep = time.Sleep

func wrapper(op func() error) (err error) {
	for attempt := range 4 { // want `no jitter`
		if err = op(); err == nil {
			return nil
		}
		sleep(time.Second + time.Duration(attempt*37%100)*time.Millisecond)
	}
	return err
}

func callsWrapper(p remote.Peer) error { return wrapper(func() error { return p.Send("x") }) }

func boolWrapper(ok func() bool) bool {
	for range 4 { // want `no jitter`
		if ok() {
			return true
		}
		time.Sleep(time.Second)
	}
	return false
}

func callsBoolWrapper(p remote.Peer) bool {
	return boolWrapper(func() bool { return p.Send("x") == nil })
}

func randomElsewhere(p remote.Peer) (err error) {
	for range 3 { // want `no jitter`
		if err = p.Send(strconv.Itoa(rand.Int())); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func fixedFallback(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ { // want `the 5s wait`
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || attempt == 3 {
			return resp, err
		}
		delay := 5 * time.Second
		if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
			delay = time.Duration(seconds) * time.Second
		}
		time.Sleep(delay)
	}
}

type policy struct{ delay, spread time.Duration }

func (p policy) do(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			return nil
		}
		delay := p.delay
		if p.spread > 0 {
			delay += rand.N(p.spread)
		}
		time.Sleep(delay)
	}
	return err
}

func spreadLeftZero(p remote.Peer) error {
	return policy{delay: time.Second}.do(func() error { return p.Send("x") }) // want `no jitter`
}

func reconnects(ctx context.Context, addr string) {
	for ctx.Err() == nil { // want `no jitter`
		if err := session(addr); err != nil {
			log.Print(err)
		}
		time.Sleep(3 * time.Second)
	}
}

func session(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	lines := bufio.NewReader(conn)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return err
		}
		log.Print(line)
	}
}

func worker(ctx context.Context, p remote.Peer) {
	for ctx.Err() == nil { // want `no jitter`
		state, err := p.State(ctx)
		if err != nil {
			time.Sleep(time.Minute)
			continue
		}
		log.Print(state)
	}
}

func firstTryInline(ctx context.Context, p remote.Peer) error {
	err := p.Call(ctx)
	if err == nil {
		return nil
	}
	for range 3 { // want `no jitter`
		time.Sleep(time.Second)
		if err = p.Call(ctx); err == nil {
			break
		}
	}
	return err
}

func statusInUnseenList(url string, again []int) (resp *http.Response, err error) {
	for range 3 { // want `no jitter`
		if resp, err = http.Get(url); err == nil && !slices.Contains(again, resp.StatusCode) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func restartsWithBackoff(ctx context.Context, p remote.Peer) {
	for delay := time.Second; ctx.Err() == nil; delay = min(delay*2, time.Minute) { // want `the exponential wait`
		started := time.Now()
		log.Print(p.Call(ctx))
		if time.Since(started) > time.Hour {
			delay = time.Second
		}
		time.Sleep(delay)
	}
}

func attemptInGoroutine(ctx context.Context, p remote.Peer) (err error) {
	for range 3 { // want `no jitter`
		done := make(chan error, 1)
		go func() { done <- p.Send("x") }()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err = <-done:
			if err == nil {
				return nil
			}
		}
		time.Sleep(time.Second)
	}
	return err
}

func cutShortByDeadline(p remote.Peer, end time.Time) error {
	for delay := time.Second; ; delay *= 2 { // want `no jitter`
		if err := p.Send("x"); err == nil || time.Now().After(end) {
			return err
		}
		time.Sleep(min(delay, time.Until(end)))
	}
}

func requeues(p remote.Peer, queue chan string) {
	for item := range queue { // want `no jitter`
		if p.Send(item) != nil {
			time.Sleep(time.Second)
			queue <- item
		}
	}
}

func eachItem(p remote.Peer, items func(func(string) bool)) {
	for item := range items {
		for range 3 { // want `no jitter`
			if p.Send(item) == nil {
				break
			}
			time.Sleep(time.Second)
		}
	}
}
