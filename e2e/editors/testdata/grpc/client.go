package client

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Invoke calls a method, and tries again while the server is unavailable.
func Invoke(ctx context.Context, conn *grpc.ClientConn, method string, request, reply any) error {
	var err error
	for attempt := 0; attempt < 5; attempt++ {
		err = conn.Invoke(ctx, method, request, reply)
		if status.Code(err) != codes.Unavailable {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}
