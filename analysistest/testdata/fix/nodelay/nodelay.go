package nodelay

import (
	"context"
	"errors"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"time"
)

type Peer interface{ Send(string) error }

func Counted(p Peer) (err error) {
	for i := 0; i < 5; i++ {
		// One attempt.
		if err = p.Send("a"); err == nil {
			return nil
		}
	}
	return err
}

func WithContext(ctx context.Context, addr string) (net.Conn, error) {
	var dialer net.Dialer
	var last error
	for range 4 {
		conn, err := dialer.DialContext(ctx, "tcp", addr)
		if err != nil {
			last = err
			continue
		}
		return conn, nil
	}
	return nil, last
}

// A return would leave the receiver waiting.
func MustReply(ctx context.Context, p Peer, reply chan<- error) {
	var err error
	for try := 1; try <= 3; try++ {
		if err = p.Send("a"); err == nil {
			break
		}
	}
	reply <- err
}

func OnePathWaits(url string) (*http.Response, error) {
	for i := range 5 {
		resp, err := http.Get(url)
		if err != nil {
			log.Print(err)
			continue
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		resp.Body.Close()
		time.Sleep(rand.N(time.Second << i))
	}
	return nil, errors.New("unavailable")
}

func UntilCancelled(ctx context.Context, p Peer) error {
	for {
		err := p.Send("a")
		if err == nil || ctx.Err() != nil {
			return err
		}
	}
}

func LeavesInItsOwnWay(ctx context.Context, p Peer) (int, error) {
	for n := 0; ; n++ {
		if err := ctx.Err(); err != nil {
			return n, err
		}
		if err := p.Send("a"); err == nil {
			return n, nil
		}
	}
}

func NoRoomForCounter(ctx context.Context, p Peer) error {
	for err := p.Send("a"); err != nil; err = p.Send("a") {
		if ctx.Err() != nil {
			return err
		}
	}
	return nil
}

type Session interface{ Serve(net.Conn) error }

func Supervisor(ctx context.Context, addr string, s Session) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		default:
		}
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			time.Sleep(rand.N(time.Second))
			continue
		}
		if err := s.Serve(conn); err != nil {
			log.Print(err)
		}
	}
}

func ContextInCondition(ctx context.Context, p Peer) bool {
	for ctx.Err() == nil {
		if err := p.Send("a"); err != nil {
			continue
		}
		return true
	}
	return false
}
