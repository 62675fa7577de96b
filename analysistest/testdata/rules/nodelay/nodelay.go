package nodelay

import (
	"bufio"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"sync"

	"rules/remote"
	"rules/try"
)

func backToBack(addr string) (conn net.Conn, err error) {
	for range 5 { // want `an error from net.Dial is retried with no wait`
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, err
}

func untilCancelled(ctx context.Context, p remote.Peer) {
	for ctx.Err() == nil { // want `retried with no wait`
		if p.Call(ctx) == nil {
			return
		}
	}
}

func waitsOnlyForStatus(url string) ([]byte, error) {
	for range 5 { // want `an error from http.Get is retried with no wait`
		resp, err := http.Get(url)
		if err != nil {
			continue
		}
		if resp.StatusCode >= 500 {
			try.Pause()
			continue
		}
		return io.ReadAll(resp.Body)
	}
	return nil, io.EOF
}

func redials(ctx context.Context, addr string) {
	for ctx.Err() == nil { // want `reconnects with no wait`
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			continue
		}
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			log.Print(lines.Text())
		}
	}
}

func secondTry(addr string) (conn net.Conn, err error) {
	for range 2 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, err
}

func waitsFromSecondAttempt(addr string) (conn net.Conn, err error) {
	for attempt := range 5 {
		if attempt > 0 {
			try.Pause()
		}
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, err
}

func mendsFirst(ctx context.Context, p, login remote.Peer) (err error) {
	for range 5 {
		if err = p.Call(ctx); err == nil {
			return nil
		}
		if err := login.Send("renew"); err != nil {
			return err
		}
	}
	return err
}

func awaitsSignal(ctx context.Context, p remote.Peer, changed *sync.Cond) {
	for p.Call(ctx) != nil {
		changed.Wait()
	}
}

func everyServerInTurn(servers []string) (conn net.Conn, err error) {
	for range 3 {
		for _, addr := range servers {
			if conn, err = net.Dial("tcp", addr); err == nil {
				return conn, nil
			}
		}
	}
	return nil, err
}
