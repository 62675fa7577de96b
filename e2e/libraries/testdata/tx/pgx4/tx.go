package pgx4

import (
	"context"

	"github.com/jackc/pgx/v4"
	"github.com/jackc/pgx/v4/pgxpool"

	"example.com/libraries/remote"
)

func take(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, "UPDATE stock SET n = n - 1")
	return err
}

func inCallback(ctx context.Context, pool *pgxpool.Pool) error {
	return pool.BeginFunc(ctx, func(tx pgx.Tx) (err error) {
		for range 3 { // want txretry
			if err = take(ctx, tx); err == nil {
				break
			}
			remote.Pause()
		}
		return err
	})
}

func waitsBeforeRollback(ctx context.Context, conn *pgx.Conn) (err error) {
	for range 3 { // want txretry
		var tx pgx.Tx
		if tx, err = conn.BeginTx(ctx, pgx.TxOptions{}); err != nil {
			return err
		}
		defer tx.Rollback(ctx)
		if err = take(ctx, tx); err == nil {
			return tx.Commit(ctx)
		}
		remote.Pause()
	}
	return err
}

func around(ctx context.Context, pool *pgxpool.Pool) (err error) {
	for range 3 {
		if err = pool.BeginFunc(ctx, func(tx pgx.Tx) error { return take(ctx, tx) }); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func savepoint(ctx context.Context, tx pgx.Tx) (err error) {
	for range 2 {
		if err = tx.BeginFunc(ctx, func(tx pgx.Tx) error { return take(ctx, tx) }); err == nil {
			break
		}
	}
	return err
}
