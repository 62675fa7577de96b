package nojitter

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"
)

type Peer interface{ Send(string) error }

const maxTries = 4

func ShortLoop(p Peer) (err error) {
	for i := 0; i < maxTries; i++ {
		if err = p.Send("a"); err == nil {
			return nil
		}
		// Let the peer recover.
		time.Sleep(time.Second) // seems enough
	}
	return err
}

func NoCounter(p Peer) (err error) {
	for range 3 {
		if err = p.Send("a"); err == nil {
			break
		}
		<-time.After(200 * time.Millisecond)
	}
	return err
}

func CountsFromOne(ctx context.Context, p Peer) (err error) {
	for try := 1; try <= 5; try++ {
		if err = p.Send("a"); err == nil {
			return nil
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func AlreadySkipsLastWait(p Peer) (err error) {
	for i := range maxTries {
		if err = p.Send("a"); err == nil || i == maxTries-1 {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func WaitsFirst(p Peer) (err error) {
	for i := 0; i < 3; i++ {
		if i > 0 {
			time.Sleep(time.Second)
		}
		if err = p.Send("a"); err == nil {
			return nil
		}
	}
	return err
}

// Doubling would turn a minute's patience into half an hour's.
func LongLoop(p Peer) (err error) {
	for range 60 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

// Doubling would make the log untrue.
func AnnouncesDelay(p Peer) (err error) {
	for range 3 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		log.Print("trying again in 2 seconds")
		time.Sleep(2 * time.Second)
	}
	return err
}

func LogsComputedDelay(p Peer) (err error) {
	for i := range 6 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		pause := time.Second << i
		log.Printf("sleeping for %v", pause)
		time.Sleep(pause)
	}
	return err
}

func Timer(ctx context.Context, p Peer, pause time.Duration) (err error) {
	for range 3 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		timer := time.NewTimer(pause)
		select {
		case <-timer.C:
		case <-ctx.Done():
			timer.Stop()
			return err
		}
	}
	return err
}

func Ticker(p Peer) (err error) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for range 8 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		<-ticker.C
	}
	return err
}

func Table(p Peer) (err error) {
	for _, pause := range []time.Duration{time.Second, 5 * time.Second, time.Minute} {
		if err = p.Send("a"); err == nil {
			return nil
		}
		time.Sleep(pause)
	}
	return err
}

// The other callers of sleep may need their exact delay.
func ThroughSleeper(ctx context.Context, p Peer) (err error) {
	for range 10 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func SharesPause(p Peer) (err error) {
	for i := range 6 {
		if err = p.Send("a"); err == nil {
			return nil
		}
		pauseAfter(i)
	}
	return err
}

func AlsoSharesPause(addr string) (conn net.Conn, err error) {
	for i := range 6 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		pauseAfter(i)
	}
	return conn, err
}

func pauseAfter(attempt int) { time.Sleep(time.Duration(attempt+1) * time.Second) }

func ServerMayDictate(url string) (*http.Response, error) {
	for range 4 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		wait := 2 * time.Second
		if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
			wait = time.Duration(seconds) * time.Second
		}
		time.Sleep(wait)
	}
	return nil, errors.New("throttled")
}

// A renewal that came late would lose the lease.
func KeepsUsualPace(ctx context.Context, p Peer, ttl time.Duration) {
	wait := ttl / 2
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if err := p.Send("renew"); err != nil {
			wait = time.Second
			continue
		}
		wait = ttl / 2
	}
}

// The wait in lead must last until the lease has run out.
func WaitWithinOperation(ctx context.Context, p Peer, ttl time.Duration) {
	for ctx.Err() == nil {
		if lead(p, ttl) == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

func lead(p Peer, ttl time.Duration) error {
	err := p.Send("renew")
	if err != nil {
		time.Sleep(ttl)
	}
	return err
}

func Goto(p Peer) error {
	left := 3
again:
	err := p.Send("a")
	if err != nil && left > 0 {
		left--
		time.Sleep(time.Second)
		goto again
	}
	return err
}

func Recursion(p Peer, left int) error {
	err := p.Send("a")
	if err == nil || left <= 0 {
		return err
	}
	time.Sleep(time.Second)
	return Recursion(p, left-1)
}

func Generic[T any](op func() (T, error)) (v T, err error) {
	for i := uint8(0); i < 3; i++ {
		if v, err = op(); err == nil {
			break
		}
		time.Sleep(1e9)
	}
	return v, err
}
