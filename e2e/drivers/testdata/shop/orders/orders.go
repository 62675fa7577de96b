// Package orders has one loop with several findings.
package orders

import (
	"net/http"
	"strings"
	"time"
)

// Place sends an order.
func Place(url, order string) error {
	for {
		resp, err := http.Post(url, "application/json", strings.NewReader(order))
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		time.Sleep(time.Second)
	}
}
