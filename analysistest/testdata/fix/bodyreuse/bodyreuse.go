package bodyreuse

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

type Store interface {
	Put(name string, body io.Reader) error
}

func pause() { time.Sleep(rand.N(time.Second)) }

func RequestMadeOnce(c *http.Client, url string, data []byte) (resp *http.Response, err error) {
	req, err := http.NewRequest(http.MethodPut, url, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for range 3 {
		if resp, err = c.Do(req); err == nil {
			break
		}
		pause()
	}
	return resp, err
}

func NoErrorResult(c *http.Client, url, text string) bool {
	req, _ := http.NewRequest(http.MethodPut, url, strings.NewReader(text))
	for range 3 {
		if resp, err := c.Do(req); err == nil {
			resp.Body.Close()
			return true
		}
		pause()
	}
	return false
}

func ReaderMadeOnce(c *http.Client, url string, data []byte) (resp *http.Response, err error) {
	body := bytes.NewReader(data)
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		if resp, err = c.Do(req); err == nil {
			break
		}
		pause()
	}
	return resp, err
}

func Buffer(s Store, v any) (err error) {
	var buf bytes.Buffer
	if err := json.NewEncoder(&buf).Encode(v); err != nil {
		return err
	}
	for range 3 {
		if err = s.Put("v", &buf); err == nil {
			break
		}
		pause()
	}
	return err
}

func retry(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		pause()
	}
	return err
}

func InCallback(s Store, text string) error {
	body := strings.NewReader(text)
	return retry(func() error { return s.Put("v", body) })
}

// It may be too long to hold in memory.
func Stream(s Store, body io.Reader) error {
	return retry(func() error { return s.Put("v", body) }) // unfixed: bodyreuse
}

// The next value would be added to what was not drained.
func BufferIsFilledAgain(s Store, values []string) (err error) {
	var buf bytes.Buffer
	for _, v := range values {
		buf.WriteString(v)
		for range 3 { // unfixed: bodyreuse
			if err = s.Put("v", &buf); err == nil {
				break
			}
			pause()
		}
	}
	return err
}

func DataChangesMeanwhile(s Store, text string) (err error) {
	body := strings.NewReader(text)
	text = "sent"
	for range 3 { // unfixed: bodyreuse
		if err = s.Put(text, body); err == nil {
			break
		}
		pause()
	}
	return err
}
