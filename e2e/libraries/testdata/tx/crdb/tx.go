package crdb

import (
	"context"
	"database/sql"

	"github.com/cockroachdb/cockroach-go/v2/crdb"

	"example.com/libraries/remote"
)

func take(tx *sql.Tx) error {
	_, err := tx.Exec("UPDATE stock SET n = n - 1")
	return err
}

// ExecuteTx retries by itself.
func around(ctx context.Context, db *sql.DB) (err error) {
	for range 3 { // want nestedretry
		if err = crdb.ExecuteTx(ctx, db, nil, take); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func alone(ctx context.Context, db *sql.DB) error { return crdb.ExecuteTx(ctx, db, nil, take) }
