package kubernetes

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"example.com/libraries/remote"
)

var slow = wait.Backoff{
	Steps:    5,
	Duration: time.Second,
	Factor:   2,
}

func jitterOmitted(ctx context.Context, s remote.Store) error {
	return retry.RetryOnConflict(slow, func() error { return s.Put(ctx, "k") }) // want nojitter
}

func presetChanged(ctx context.Context, s remote.Store) error {
	b := retry.DefaultBackoff
	b.Jitter = 0
	return retry.OnError(b, apierrors.IsServerTimeout, func() error { return s.Put(ctx, "k") }) // want nojitter
}

func noDuration(ctx context.Context, s remote.Store) error {
	return retry.OnError(wait.Backoff{Steps: 5}, func(error) bool { return true }, func() error { return s.Put(ctx, "k") }) // want nodelay
}

func forbidden(ctx context.Context, s remote.Store) error {
	retriable := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsForbidden(err) }
	return retry.OnError(retry.DefaultRetry, retriable, func() error { return s.Put(ctx, "k") }) // want retry4xx:"IsForbidden"
}

func condition(ctx context.Context, s remote.Store) error {
	return wait.ExponentialBackoffWithContext(ctx, wait.Backoff{Steps: 5, Duration: time.Second}, func(ctx context.Context) (bool, error) { // want nojitter
		return s.Put(ctx, "k") == nil, nil
	})
}

func pollThatRetries(s remote.Store) error {
	return wait.PollUntilContextCancel(context.Background(), time.Second, true, func(ctx context.Context) (bool, error) { // want nojitter unbounded
		if err := s.Put(ctx, "k"); err != nil {
			return false, nil
		}
		return true, nil
	})
}
