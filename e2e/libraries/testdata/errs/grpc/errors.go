package grpc

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/libraries/remote"
)

func inSwitch(ctx context.Context, conn *grpc.ClientConn) (err error) {
	for range 3 { // want retry4xx:"InvalidArgument"
		err = conn.Invoke(ctx, "/shop.Shop/Order", nil, nil)
		switch status.Code(err) {
		case codes.Unavailable, codes.InvalidArgument:
			remote.Pause()
		default:
			return err
		}
	}
	return err
}

var retried = []codes.Code{codes.Unavailable, codes.PermissionDenied}

func isRetried(err error) bool {
	s, ok := status.FromError(err)
	return ok && slices.Contains(retried, s.Code())
}

func put(ctx context.Context, s remote.Store) error {
	if err := s.Put(ctx, "k"); err != nil {
		return fmt.Errorf("put: %w", err)
	}
	return nil
}

func inList(ctx context.Context, s remote.Store) (err error) {
	for range 3 { // want retry4xx:"PermissionDenied"
		if err = put(ctx, s); err == nil || !isRetried(err) {
			break
		}
		remote.Pause()
	}
	return err
}

func unavailableAtOnce(ctx context.Context, s remote.Store) (err error) {
	for range 5 { // want nodelay:"Unavailable"
		if err = s.Put(ctx, "k"); status.Convert(err).Code() != codes.Unavailable {
			break
		}
	}
	return err
}

func usualCodes(ctx context.Context, s remote.Store) (err error) {
	for range 3 {
		err = s.Put(ctx, "k")
		switch status.Code(err) {
		case codes.Unavailable, codes.DeadlineExceeded, codes.ResourceExhausted, codes.Internal:
			remote.Pause()
		default:
			return err
		}
	}
	return err
}

func stopList(ctx context.Context, s remote.Store) (err error) {
	for range 3 {
		err = s.Put(ctx, "k")
		switch status.Code(err) {
		case codes.OK, codes.InvalidArgument, codes.PermissionDenied:
			return err
		}
		remote.Pause()
	}
	return err
}

func abortedAtOnce(ctx context.Context, s remote.Store) (err error) {
	for range 5 {
		if err = s.Put(ctx, "k"); status.Code(err) != codes.Aborted {
			break
		}
	}
	return err
}
