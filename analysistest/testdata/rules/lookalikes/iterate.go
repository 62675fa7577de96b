package lookalikes

import (
	"log"
	"time"

	"rules/remote"
)

func mirrors(urls []string) (data []byte, err error) {
	for i := 0; i < len(urls); i++ {
		if data, err = remote.Fetch(urls[i]); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return data, err
}

func failover(pick func(failed int) (string, error)) (data []byte, err error) {
	for failed := range 4 {
		url, err := pick(failed)
		if err != nil {
			return nil, err
		}
		if data, err = remote.Fetch(url); err == nil {
			break
		}
	}
	return data, err
}

func messages(p remote.Peer, queue <-chan string) {
	for {
		if err := p.Send(<-queue); err != nil {
			log.Print(err)
		}
	}
}

func pages(next func(string) (string, error)) (err error) {
	for cursor := "start"; cursor != ""; time.Sleep(time.Second) {
		if cursor, err = next(cursor); err != nil {
			return err
		}
	}
	return nil
}
