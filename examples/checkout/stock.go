package main

import (
	"context"
	"time"
)

// reserve takes one of an item out of stock.
//
// txretry: the transaction keeps its locks and its connection during the waits,
// and PostgreSQL refuses every statement after the first that fails.
func (s *server) reserve(ctx context.Context, sku string) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for range 3 {
		_, err = tx.ExecContext(ctx, "UPDATE stock SET count = count - 1 WHERE sku = $1", sku)
		if err == nil {
			break
		}
		pause(50 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}
