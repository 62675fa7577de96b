package kubernetes

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"example.com/libraries/remote"
)

func invalid(ctx context.Context, s remote.Store) (err error) {
	for range 3 { // want retry4xx:"IsInvalid"
		if err = s.Put(ctx, "k"); !apierrors.IsTimeout(err) && !apierrors.IsInvalid(err) {
			break
		}
		remote.Pause()
	}
	return err
}

func throttledAtOnce(ctx context.Context, s remote.Store) (err error) {
	for range 5 { // want nodelay:"IsTooManyRequests"
		if err = s.Put(ctx, "k"); !apierrors.IsTooManyRequests(err) {
			break
		}
	}
	return err
}

func conflictAtOnce(ctx context.Context, s remote.Store) (err error) {
	for range 5 {
		if err = s.Put(ctx, "k"); !apierrors.IsConflict(err) {
			break
		}
	}
	return err
}

func serverSuggests(ctx context.Context, s remote.Store) (err error) {
	for range 5 {
		err = s.Put(ctx, "k")
		seconds, ok := apierrors.SuggestsClientDelay(err)
		if !ok {
			break
		}
		time.Sleep(time.Duration(seconds) * time.Second)
	}
	return err
}

func pollForObject(ctx context.Context, s remote.Store) (string, error) {
	for {
		if object, err := s.Get(ctx, "k"); !apierrors.IsNotFound(err) {
			return object, err
		}
		time.Sleep(time.Second)
	}
}
