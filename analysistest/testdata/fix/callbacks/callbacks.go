package callbacks

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

func pause() { time.Sleep(rand.N(time.Second)) }

func deletion(url string) *http.Request {
	req, _ := http.NewRequest(http.MethodDelete, url, nil)
	return req
}

func retry(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			return nil
		}
		pause()
	}
	return fmt.Errorf("gave up: %w", err)
}

func TeachesWrapper(url string) error {
	return retry(func() error {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 400 {
			return errors.New(resp.Status)
		}
		return nil
	})
}

func TeachesSameWrapper(url string) error {
	return retry(func() error {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		return fmt.Errorf("head: %s", resp.Status)
	})
}

func while(op func() (again bool, err error)) error {
	for n := 1; ; n++ {
		again, err := op()
		if !again || n == 3 {
			return err
		}
		pause()
	}
}

func SaysWithBool(url string) error {
	return while(func() (bool, error) {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return true, err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return true, errors.New(resp.Status)
		}
		return false, nil
	})
}

type stop struct{ error }

func unlessStopped(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			return nil
		}
		if s, ok := err.(stop); ok {
			return s.error
		}
		pause()
	}
	return err
}

func UsesWrappersOwnMark(url string) error {
	return unlessStopped(func() error {
		resp, err := http.DefaultClient.Do(deletion(url))
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return errors.New(resp.Status)
		}
		return nil
	})
}
