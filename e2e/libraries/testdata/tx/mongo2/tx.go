package mongo2

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"example.com/libraries/remote"
)

type order struct{ ID int }

func inCallback(ctx context.Context, session *mongo.Session, orders *mongo.Collection) (any, error) {
	return session.WithTransaction(ctx, func(ctx context.Context) (result any, err error) {
		for range 3 { // want txretry
			if result, err = orders.InsertOne(ctx, order{}); err == nil {
				break
			}
			remote.Pause()
		}
		return result, err
	})
}

// WithTransaction retries by itself.
func around(ctx context.Context, session *mongo.Session, orders *mongo.Collection) (err error) {
	for range 3 { // want nestedretry
		_, err = session.WithTransaction(ctx, func(ctx context.Context) (any, error) { return orders.InsertOne(ctx, order{}) })
		if err == nil {
			break
		}
		remote.Pause()
	}
	return err
}

func sessionAlone(ctx context.Context, client *mongo.Client, orders *mongo.Collection) error {
	return client.UseSession(ctx, func(ctx context.Context) (err error) {
		for range 3 {
			if _, err = orders.InsertOne(ctx, order{}); err == nil {
				break
			}
			remote.Pause()
		}
		return err
	})
}

func aroundExplicit(ctx context.Context, session *mongo.Session, orders *mongo.Collection) (err error) {
	for range 3 {
		if err = session.StartTransaction(); err != nil {
			return err
		}
		if _, err = orders.InsertOne(mongo.NewSessionContext(ctx, session), order{}); err == nil {
			return session.CommitTransaction(ctx)
		}
		session.AbortTransaction(ctx)
		remote.Pause()
	}
	return err
}
