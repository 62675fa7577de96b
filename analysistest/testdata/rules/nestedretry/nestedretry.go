package nestedretry

import (
	"errors"
	"net/http"

	"rules/remote"
	"rules/try"
)

func inner(p remote.Peer) error { return try.Thrice(func() error { return p.Send("x") }) }

func middle(p remote.Peer) error {
	return try.Thrice(func() error { return inner(p) }) // want `also retries in inner, so attempts multiply: 3 × 3 = 9`
}

func outer(p remote.Peer) (err error) {
	for range 5 { // want `in middle → inner, so attempts multiply: 5 × 3 × 3 = 45`
		if err = middle(p); err == nil {
			break
		}
		try.Pause()
	}
	return err
}

var errSpent = errors.New("spent")

func marksExhaustion(p remote.Peer) error {
	if inner(p) != nil {
		return errSpent
	}
	return p.Send("y")
}

func exhaustionLeaves(p remote.Peer) (err error) {
	for range 5 {
		if err = marksExhaustion(p); err == nil || errors.Is(err, errSpent) {
			break
		}
		try.Pause()
	}
	return err
}

func resendsAfterLogin(req *http.Request, login remote.Peer) error {
	for range 2 {
		resp, err := http.DefaultClient.Do(req)
		if err != nil || resp.StatusCode != http.StatusUnauthorized {
			return err
		}
		if err := login.Send("renew"); err != nil {
			return err
		}
	}
	return errors.New("unauthorized")
}

func refreshIsNoLayer(req *http.Request, login remote.Peer) error {
	return try.Thrice(func() error { return resendsAfterLogin(req, login) })
}

func oneAfterAnother(peers []remote.Peer) {
	for _, p := range peers {
		if inner(p) == nil {
			return
		}
	}
}
