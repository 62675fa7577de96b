// Package grpcapp is the benchmark's small package with large dependencies.
package grpcapp

import (
	"context"
	"database/sql"
	"net/http"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
)

// Handler answers 200 if the database and a gRPC backend both do.
func Handler(db *sql.DB, conn *grpc.ClientConn) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if db.PingContext(r.Context()) != nil || check(r.Context(), conn) != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}
}

// check has no jitter, so that the benchmark takes in a finding and its fix.
func check(ctx context.Context, conn *grpc.ClientConn) (err error) {
	client := grpc_health_v1.NewHealthClient(conn)
	for range 3 {
		if _, err = client.Check(ctx, &grpc_health_v1.HealthCheckRequest{}); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
