package ent

import (
	"context"

	"example.com/libraries/remote"
	"example.com/libraries/tx/ent/db"
)

func inside(ctx context.Context, client *db.Client) error {
	tx, err := client.Tx(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for range 3 { // want txretry
		if err = tx.User.Create().SetName("a").Exec(ctx); err == nil {
			return tx.Commit()
		}
		remote.Pause()
	}
	return err
}

func givenTx(ctx context.Context, tx *db.Tx) (err error) {
	for range 3 { // want txretry
		if err = tx.User.Create().SetName("a").Exec(ctx); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func around(ctx context.Context, client *db.Client) (err error) {
	for range 3 {
		var tx *db.Tx
		if tx, err = client.Tx(ctx); err != nil {
			return err
		}
		if err = tx.User.Create().SetName("a").Exec(ctx); err == nil {
			return tx.Commit()
		}
		tx.Rollback()
		remote.Pause()
	}
	return err
}

func noTransaction(ctx context.Context, client *db.Client) (err error) {
	for range 3 {
		if err = client.User.Create().SetName("a").Exec(ctx); err == nil {
			break
		}
		remote.Pause()
	}
	return err
}
