package unbounded

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"
)

type Peer interface {
	Send(string) error
	SendWithin(context.Context, string) error
	Stat() (Stat, error)
}

type Stat struct{ Size int }

func pause() { time.Sleep(rand.N(time.Second)) }

func Plain(p Peer) (Stat, string, error) {
	for {
		stat, err := p.Stat()
		if err == nil {
			return stat, "ok", nil
		}
		log.Printf("%v; retrying", err)
		pause()
	}
}

func ErrorOutOfScope(p Peer) error {
	for {
		if err := p.Send("a"); err == nil {
			return nil
		}
		pause()
	}
}

func HasCounter(p Peer) error {
	for i := 0; ; i++ {
		err := p.Send("a")
		if err == nil {
			return nil
		}
		log.Print(i, err)
		pause()
	}
}

func ErrorOrStatus(url string) (*http.Response, error) {
	for {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode < 500 {
			return resp, nil
		}
		pause()
	}
}

func TwoWaysRound(url string) (*http.Response, error) {
	for {
		resp, err := http.Get(url)
		switch {
		case err != nil:
			pause()
		case resp.StatusCode >= 500:
			resp.Body.Close()
			pause()
		default:
			return resp, nil
		}
	}
}

func BodyMayFailToo(url string) ([]byte, error) {
	for {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		if err == nil && resp.StatusCode < 500 {
			return body, nil
		}
		pause()
	}
}

func TwoLoops(p Peer) error {
first:
	for {
		switch err := p.Send("a"); err {
		case nil:
			break first
		default:
			log.Print(err)
		}
		pause()
	}
	for {
		err := p.Send("b")
		if err == nil {
			break
		}
		pause()
	}
	return nil
}

func CancelsEachAttempt(p Peer) error {
	for {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		err := p.SendWithin(ctx, "a")
		cancel()
		if err == nil {
			return nil
		}
		pause()
	}
}

func Generic[T any](op func() (T, error)) (T, error) {
	for {
		v, err := op()
		if err == nil {
			return v, nil
		}
		pause()
	}
}

func WhileFailing(p Peer) error {
	err := p.Send("a")
	for err != nil {
		pause()
		err = p.Send("a")
	}
	return nil
}

func Goto(addr string) (net.Conn, error) {
dial:
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		pause()
		goto dial
	}
	return conn, nil
}

type Client struct{ peer Peer }

// Send calls itself.
func (c *Client) Send(text string) error {
	if err := c.peer.Send(text); err != nil {
		pause()
		return c.Send(text)
	}
	return nil
}

func ThrottlingNotCounted(url string) (*http.Response, error) {
	for i := 0; i < 5; i++ {
		resp, err := http.Get(url)
		if err != nil {
			pause()
			continue
		}
		if resp.StatusCode != http.StatusTooManyRequests {
			return resp, nil
		}
		resp.Body.Close()
		i--
		pause()
	}
	return nil, errors.New("no answer")
}

func CountSkippedByContinue(url string) (*http.Response, error) {
	used := 0
	for used < 5 {
		resp, err := http.Get(url)
		if err != nil {
			used++
			pause()
			continue
		}
		if resp.StatusCode != http.StatusTooManyRequests {
			return resp, nil
		}
		resp.Body.Close()
		pause()
	}
	return nil, errors.New("no answer")
}

func GateSkippedByContinue(url string) (*http.Response, error) {
	failures := 0
	for {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode == http.StatusTooManyRequests {
			resp.Body.Close()
			pause()
			continue
		}
		if err == nil {
			return resp, nil
		}
		failures++
		if failures >= 5 {
			return nil, err
		}
		pause()
	}
}

func TimeoutMadeAnew(p Peer, limit time.Duration) error {
	for {
		err := p.Send("a")
		if err == nil {
			return nil
		}
		select {
		case <-time.After(limit):
			return fmt.Errorf("timed out: %w", err)
		case <-time.After(rand.N(time.Second)):
		}
	}
}

func CannotReportFailure(addr string) net.Conn {
	for { // unfixed: unbounded
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return conn
		}
		pause()
	}
}

func ReturnWouldKeepLock(mu *sync.Mutex, p Peer) error {
	mu.Lock()
	for { // unfixed: unbounded
		err := p.Send("a")
		if err == nil {
			break
		}
		pause()
	}
	mu.Unlock()
	return nil
}

// If the last attempt were throttled, it would look like a success.
func ExhaustionWouldReturnNil(url string) (*http.Response, error) {
	var last error
	for i := 0; i < 5; i++ { // unfixed: unbounded
		resp, err := http.Get(url)
		if err != nil {
			last = err
			pause()
			continue
		}
		if resp.StatusCode != http.StatusTooManyRequests {
			return resp, nil
		}
		resp.Body.Close()
		i--
		pause()
	}
	return nil, last
}
