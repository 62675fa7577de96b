package bun

import (
	"context"

	"github.com/uptrace/bun"

	"example.com/libraries/remote"
)

type order struct{ ID int }

func inCallback(ctx context.Context, db *bun.DB, o *order) error {
	return db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) (err error) {
		for range 3 { // want txretry
			if _, err = tx.NewInsert().Model(o).Exec(ctx); err == nil {
				break
			}
			remote.Pause()
		}
		return err
	})
}

func around(ctx context.Context, db *bun.DB, o *order) (err error) {
	for range 3 {
		var tx bun.Tx
		if tx, err = db.BeginTx(ctx, nil); err != nil {
			return err
		}
		if _, err = tx.NewInsert().Model(o).Exec(ctx); err == nil {
			return tx.Commit()
		}
		tx.Rollback()
		remote.Pause()
	}
	return err
}
