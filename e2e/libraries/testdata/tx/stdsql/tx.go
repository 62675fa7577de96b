package stdsql

import (
	"context"
	"database/sql"

	"github.com/cenkalti/backoff/v4"
)

func libraryInside(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	err = backoff.Retry(func() error { // want txretry
		_, err := tx.ExecContext(ctx, "UPDATE stock SET n = n - 1")
		return err
	}, backoff.NewExponentialBackOff())
	if err != nil {
		return err
	}
	return tx.Commit()
}

func libraryAround(ctx context.Context, db *sql.DB) error {
	return backoff.Retry(func() error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer tx.Rollback()
		if _, err := tx.ExecContext(ctx, "UPDATE stock SET n = n - 1"); err != nil {
			return err
		}
		return tx.Commit()
	}, backoff.NewExponentialBackOff())
}
