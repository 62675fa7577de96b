package library

import (
	"context"
	"errors"

	"github.com/avast/retry-go/v4"

	"example.com/strict/peer"
)

func isBusy(err error) bool { return errors.Is(err, peer.ErrBusy) }

func careful(ctx context.Context, p peer.Peer) error {
	return retry.Do(func() error { return p.Send(ctx, "a") }, retry.Context(ctx), retry.RetryIf(isBusy))
}

func withoutContext(ctx context.Context, p peer.Peer) error {
	return retry.Do(func() error { return p.Send(ctx, "a") }, retry.RetryIf(isBusy)) // want `ctxsleep: .*Do is not given the context`
}

func everyError(ctx context.Context, p peer.Peer) error {
	return retry.Do(func() error { return p.Send(ctx, "a") }, retry.Context(ctx)) // want `retryall: every error from Send`
}

func untilCancelled(ctx context.Context, p peer.Peer) error {
	return retry.Do(func() error { return p.Send(ctx, "a") }, retry.Context(ctx), retry.Attempts(0)) // want `ctxonly` `retryall`
}

func callbackMayMarkErrors(ctx context.Context, op func() error) error {
	return retry.Do(op, retry.Context(ctx))
}

func callersOptions(ctx context.Context, p peer.Peer, options []retry.Option) error {
	return retry.Do(func() error { return p.Send(ctx, "a") }, options...)
}
