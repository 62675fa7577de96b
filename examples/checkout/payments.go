package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// charge takes money from a card.
//
// nonidempotent: if the reply is lost, the card is charged again.
func (s *server) charge(ctx context.Context, card string, cents int) error {
	body := fmt.Sprintf(`{"card": %q, "cents": %d}`, card, cents)
	var lastErr error
	for range 3 {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.payments+"/charges", strings.NewReader(body))
		if err != nil {
			return err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			lastErr = err
			pause(500 * time.Millisecond)
			continue
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusCreated {
			return fmt.Errorf("payments: %s", resp.Status)
		}
		return nil
	}
	return lastErr
}
