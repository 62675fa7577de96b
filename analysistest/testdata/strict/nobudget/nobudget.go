package nobudget

import (
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"example.com/strict/peer"
)

var errDown = errors.New("down")

func literal(p peer.Peer, items []string) {
	for _, item := range items {
		go func() {
			for range 3 { // want `a goroutine for each item retries with no shared budget`
				if p.Put(item) == nil {
					return
				}
				time.Sleep(time.Second)
			}
		}()
	}
}

func named(p peer.Peer, items []string, wg *sync.WaitGroup) {
	for _, item := range items {
		wg.Go(func() { store(p, item) })
	}
}

func store(p peer.Peer, item string) error {
	for range 3 { // want `nobudget`
		if p.Put(item) == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func wrapped(p peer.Peer, items []string) {
	for _, item := range items {
		go func() {
			thrice(func() error { return p.Put(item) }) // want `nobudget`
		}()
	}
}

func thrice(op func() error) error {
	for range 3 {
		if op() == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func inTurn(p peer.Peer, items []string) {
	for _, item := range items {
		alone(p, item)
	}
}

func pool(p peer.Peer, items chan string) {
	for range 4 {
		go func() {
			for item := range items {
				alone(p, item)
			}
		}()
	}
}

func serves(p peer.Peer, items chan string) {
	for {
		go alone(p, <-items)
	}
}

func alone(p peer.Peer, item string) error {
	for range 3 {
		if p.Put(item) == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func counted(p peer.Peer, items []string, left *atomic.Int64) {
	for _, item := range items {
		go withCount(p, item, left)
	}
}

func withCount(p peer.Peer, item string, left *atomic.Int64) error {
	for range 3 {
		if p.Put(item) == nil {
			return nil
		}
		if left.Add(-1) < 0 {
			break
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func tokens(p peer.Peer, items []string, tokens chan struct{}) {
	for _, item := range items {
		go withTokens(p, item, tokens)
	}
}

func withTokens(p peer.Peer, item string, tokens chan struct{}) error {
	for range 3 {
		if p.Put(item) == nil {
			return nil
		}
		select {
		case <-tokens:
		default:
			return errDown
		}
		time.Sleep(time.Second)
	}
	return errDown
}

type purse struct {
	mu   sync.Mutex
	left int
}

func (b *purse) take() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.left--
	return b.left >= 0
}

func locked(p peer.Peer, items []string, b *purse) {
	for _, item := range items {
		go withPurse(p, item, b)
	}
}

func withPurse(p peer.Peer, item string, b *purse) error {
	for range 3 {
		if p.Put(item) == nil {
			return nil
		}
		if !b.take() {
			break
		}
		time.Sleep(time.Second)
	}
	return errDown
}

func eachItsOwnPeer(addrs []string, conns chan net.Conn) {
	for _, addr := range addrs {
		go func() {
			for range 3 {
				if conn, err := net.Dial("tcp", addr); err == nil {
					conns <- conn
					return
				}
				time.Sleep(time.Second)
			}
		}()
	}
}
