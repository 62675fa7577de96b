package kubernetes

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"example.com/libraries/remote"
)

func update(ctx context.Context, s remote.Store) error {
	key, err := s.Get(ctx, "k")
	if err != nil {
		return err
	}
	return s.Put(ctx, key)
}

func preset(ctx context.Context, s remote.Store) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error { return update(ctx, s) })
}

func conflictNeedsNoWait(ctx context.Context, s remote.Store) error {
	return retry.RetryOnConflict(wait.Backoff{Steps: 5}, func() error { return update(ctx, s) })
}

func moreSteps(ctx context.Context, s remote.Store) error {
	b := retry.DefaultBackoff
	b.Steps = 10
	return retry.OnError(b, func(err error) bool { return !apierrors.IsForbidden(err) }, func() error { return s.Put(ctx, "k") })
}

func callersBackoff(ctx context.Context, s remote.Store, b wait.Backoff) error {
	b.Steps = 3
	return retry.RetryOnConflict(b, func() error { return s.Put(ctx, "k") })
}

func pollForState(s remote.Store) error {
	return wait.PollInfinite(time.Second, func() (bool, error) {
		ready, err := s.Ready(context.Background())
		if err != nil {
			return false, nil
		}
		return ready, nil
	})
}

func pollForObject(ctx context.Context, s remote.Store) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
		_, err := s.Get(ctx, "k")
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return err == nil, err
	})
}

func pollForDeletion(ctx context.Context, s remote.Store) error {
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		_, err := s.Get(ctx, "k")
		return apierrors.IsNotFound(err), nil
	})
}

func periodic(ctx context.Context, s remote.Store) {
	wait.UntilWithContext(ctx, func(ctx context.Context) { _ = s.Put(ctx, "k") }, time.Second)
}

func steps(s remote.Store) (err error) {
	b := wait.Backoff{Steps: 5, Duration: time.Second, Jitter: 0.5}
	for b.Steps > 0 {
		if err = s.Put(context.Background(), "k"); err == nil {
			break
		}
		time.Sleep(b.Step())
	}
	return err
}

func jitterFunction(ctx context.Context, s remote.Store) (err error) {
	for range 3 {
		if err = s.Put(ctx, "k"); err == nil {
			break
		}
		time.Sleep(wait.Jitter(time.Second, 0))
	}
	return err
}
