package bbolt

import (
	"context"
	"time"

	"go.etcd.io/bbolt"

	"example.com/libraries/remote"
)

func holdsWriteLock(ctx context.Context, db *bbolt.DB, s remote.Store) error {
	return db.Update(func(tx *bbolt.Tx) (err error) {
		key := tx.Bucket([]byte("outbox")).Get([]byte("next"))
		for range 3 { // want txretry
			if err = s.Put(ctx, string(key)); err == nil {
				break
			}
			remote.Pause()
		}
		return err
	})
}

// The database is a file on this machine.
func local(db *bbolt.DB) (err error) {
	for range 3 {
		if err = db.Update(func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte("outbox")) }); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
