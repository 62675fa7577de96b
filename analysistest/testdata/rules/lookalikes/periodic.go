package lookalikes

import (
	"context"
	"log"
	"os"
	"time"

	"rules/remote"
)

func samePace(ctx context.Context, p remote.Peer) {
	for {
		if err := p.Call(ctx); err != nil {
			log.Print(err)
			time.Sleep(time.Minute)
			continue
		}
		time.Sleep(time.Minute)
	}
}

func reloads(url string, hangup <-chan os.Signal, tick <-chan time.Time) {
	for {
		select {
		case <-hangup:
		case <-tick:
		}
		if _, err := remote.Fetch(url); err != nil {
			log.Print(err)
		}
	}
}

type buffer struct {
	peer  remote.Peer
	items []string
}

func (b *buffer) flushes() {
	for {
		time.Sleep(time.Second)
		if len(b.items) > 0 && b.peer.Send(b.items[0]) == nil {
			b.items = nil
		}
	}
}

func awaitsGoodConfig(url string, hangup <-chan os.Signal) []byte {
	for tick := time.Tick(time.Minute); ; {
		select {
		case <-hangup:
		case <-tick:
		}
		if data, err := remote.Fetch(url); err == nil {
			return data
		}
	}
}

func healthCheck(ctx context.Context, url string, down func(error) bool, set func(bool)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
			_, err := remote.Fetch(url)
			set(down(err))
		}
	}
}
