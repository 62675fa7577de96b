// Package client has one fault in each function.
package client

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

func fetch(url string) ([]byte, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= 500 {
		return nil, fmt.Errorf("server said %s", body)
	}
	return body, err
}

func pause() { time.Sleep(rand.N(5 * time.Millisecond)) }

func NoJitter(url string) (body []byte, err error) {
	for range 3 {
		if body, err = fetch(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return body, err
}

func NoDelay(url string) (body []byte, err error) {
	for range 5 {
		if body, err = fetch(url); err == nil {
			break
		}
	}
	return body, err
}

func Unbounded(url string) ([]byte, error) {
	for {
		body, err := fetch(url)
		if err == nil {
			return body, nil
		}
		pause()
	}
}

func Retry4xx(url string) ([]byte, error) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return body, err
		}
		pause()
	}
	return nil, errors.New("no luck")
}

func NonIdempotent(url string) ([]byte, error) {
	for range 3 {
		resp, err := http.Post(url+"/orders", "text/plain", bytes.NewReader([]byte("one apple")))
		if err != nil {
			return nil, err
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil, nil
		}
		pause()
	}
	return nil, errors.New("no luck")
}

func BodyReuse(url string) ([]byte, error) {
	body := bytes.NewBufferString("one apple")
	for range 3 {
		req, err := http.NewRequest(http.MethodPut, url, body)
		if err != nil {
			return nil, err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return nil, err
		}
		resp.Body.Close()
		if resp.StatusCode < 500 {
			return nil, nil
		}
		pause()
	}
	return nil, errors.New("no luck")
}

// WaitsInTx holds a row's lock while it waits for the server to recover.
func WaitsInTx(db *sql.DB, url string) error {
	for range 3 {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if _, err := tx.Exec("UPDATE stock SET count = count - 1"); err != nil {
			return err
		}
		if _, err := fetch(url); err != nil {
			time.Sleep(4*time.Second + rand.N(time.Second))
			continue
		}
		return tx.Commit()
	}
	return errors.New("no luck")
}

// RepeatsStatement goes on in a transaction that the server has aborted.
func RepeatsStatement(db *sql.DB, _ string) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Exec("UPDATE stock SET count = count - 1"); err != nil {
		return err
	}
	for range 3 {
		if _, err = tx.Exec("CALL conflict_once()"); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}
