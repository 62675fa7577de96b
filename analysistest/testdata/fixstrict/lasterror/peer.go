package lasterror

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"time"
)

type Peer interface {
	Send(key string) error
	Get(key string) (*url.URL, error)
}

var errDown = errors.New("down")

func pause() time.Duration { return rand.N(time.Second) }
