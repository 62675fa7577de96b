package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// price asks the catalog what an item costs, in cents.
//
// retry4xx: an unknown item is asked for five times.
func (s *server) price(ctx context.Context, sku string) (int, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.catalog+"/prices/"+url.PathEscape(sku), nil)
	if err != nil {
		return 0, err
	}
	var lastErr error
	for range 5 {
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return 0, err
		}
		if resp.StatusCode != http.StatusOK {
			resp.Body.Close()
			lastErr = fmt.Errorf("catalog: %s", resp.Status)
			pause(200 * time.Millisecond)
			continue
		}
		var cents int
		err = json.NewDecoder(resp.Body).Decode(&cents)
		resp.Body.Close()
		return cents, err
	}
	return 0, lastErr
}
