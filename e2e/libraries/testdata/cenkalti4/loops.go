package cenkalti4

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v4"

	"example.com/libraries/remote"
)

func ownLoop(ctx context.Context, s remote.Store) (err error) {
	b := backoff.NewConstantBackOff(time.Second)
	for range 5 { // want nojitter
		if err = s.Put(ctx, "k"); err == nil {
			return nil
		}
		time.Sleep(b.NextBackOff())
	}
	return err
}
