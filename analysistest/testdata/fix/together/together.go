// Package together has sites with many faults, and sites within sites.
package together

import (
	"bytes"
	"database/sql"
	"errors"
	"net/http"
	"time"
)

func PlaceOrder(url string, order []byte) error {
	body := bytes.NewReader(order)
	for {
		resp, err := http.Post(url+"/orders", "application/json", body)
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		time.Sleep(time.Second)
	}
}

func NoWaitNoCap(url string) (*http.Response, error) {
	for {
		resp, err := http.Get(url)
		if err != nil {
			continue
		}
		if resp.StatusCode == http.StatusOK {
			return resp, nil
		}
		resp.Body.Close()
	}
}

func EndlessTransaction(db *sql.DB) error {
	for {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if _, err := tx.Exec("UPDATE a SET n = n + 1"); err != nil {
			time.Sleep(time.Second)
			continue
		}
		return tx.Commit()
	}
}

func TwoPosts(c *http.Client, url string) error {
	for range 3 {
		if resp, err := c.Post(url+"/orders", "text/plain", nil); err == nil {
			resp.Body.Close()
			break
		}
		time.Sleep(time.Second)
	}
	for range 3 {
		if resp, err := c.Post(url+"/invoices", "text/plain", nil); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
	return errors.New("failed")
}

func NamesAreTaken(url string, attempt, maxAttempts int) (*http.Response, error) {
	for {
		resp, err := http.Get(url)
		if err == nil {
			return resp, nil
		}
		time.Sleep(time.Duration(attempt*maxAttempts) * time.Second)
	}
}

func OnOneLine(op func() error) error {
	for {
		err := op()
		if err != nil { time.Sleep(time.Second); continue }
		return nil
	}
}
