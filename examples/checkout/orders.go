package main

import (
	"errors"
	"time"
)

// record saves an order. Saving it twice does no harm.
//
// unbounded: while the database is down, requests pile up here for ever.
func (s *server) record(id, sku string) error {
	if id == "" {
		return errors.New("the order has no ID")
	}
	for {
		_, err := s.db.Exec("INSERT INTO orders (id, sku) VALUES ($1, $2) ON CONFLICT DO NOTHING", id, sku)
		if err == nil {
			return nil
		}
		pause(100 * time.Millisecond)
	}
}
