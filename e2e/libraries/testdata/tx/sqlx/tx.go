package sqlx

import (
	"context"

	"github.com/jmoiron/sqlx"

	"example.com/libraries/remote"
)

func inside(db *sqlx.DB, row map[string]any) (err error) {
	tx := db.MustBegin()
	defer tx.Rollback()
	for range 3 { // want txretry
		if _, err = tx.NamedExec("UPDATE stock SET n = :n", row); err == nil {
			return tx.Commit()
		}
		remote.Pause()
	}
	return err
}

func givenTx(tx *sqlx.Tx) (err error) {
	for range 3 { // want txretry
		if _, err = tx.Exec("UPDATE stock SET n = n - 1"); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func around(ctx context.Context, db *sqlx.DB) (err error) {
	for range 3 {
		var tx *sqlx.Tx
		if tx, err = db.BeginTxx(ctx, nil); err != nil {
			return err
		}
		if _, err = tx.Exec("UPDATE stock SET n = n - 1"); err == nil {
			return tx.Commit()
		}
		tx.Rollback()
		remote.Pause()
	}
	return err
}

func afterCommit(ctx context.Context, db *sqlx.DB, s remote.Store) error {
	tx, err := db.Beginx()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := tx.Commit(); err != nil {
		return err
	}
	for range 3 {
		if err = s.Put(ctx, "k"); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}
