package grpcretry

import (
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func linear() grpc.DialOption {
	return grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(retry.WithMax(5), retry.WithBackoff(retry.BackoffLinear(time.Second)))) // want nojitter
}

func sharedOptions(target string) (*grpc.ClientConn, error) {
	options := []retry.CallOption{
		retry.WithMax(5),
		retry.WithBackoff(retry.BackoffExponential(100 * time.Millisecond)),
	}
	return grpc.NewClient(target,
		grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(options...)),   // want nojitter
		grpc.WithStreamInterceptor(retry.StreamClientInterceptor(options...)), // want nojitter
	)
}

func noPause() grpc.UnaryClientInterceptor {
	return retry.UnaryClientInterceptor(retry.WithMax(5), retry.WithBackoff(retry.BackoffLinear(0))) // want nodelay
}

func hopelessCode() grpc.UnaryClientInterceptor {
	return retry.UnaryClientInterceptor(retry.WithMax(5), retry.WithCodes(codes.Unavailable, codes.PermissionDenied)) // want retry4xx:"PermissionDenied"
}

func hopelessPredicate() grpc.UnaryClientInterceptor {
	return retry.UnaryClientInterceptor(retry.WithMax(5), retry.WithRetriable(func(err error) bool { // want retry4xx:"Unimplemented"
		return status.Code(err) == codes.Unimplemented
	}))
}

func defaults() grpc.UnaryClientInterceptor { return retry.UnaryClientInterceptor(retry.WithMax(5)) }

func disabled() grpc.UnaryClientInterceptor {
	return retry.UnaryClientInterceptor(retry.WithMax(0), retry.WithBackoff(retry.BackoffLinear(time.Second)))
}

func jittered(attempts uint) grpc.UnaryClientInterceptor {
	return retry.UnaryClientInterceptor(
		retry.WithMax(attempts),
		retry.WithBackoff(retry.BackoffExponentialWithJitter(time.Second, 0.2)),
		retry.WithCodes(codes.Unavailable, codes.DeadlineExceeded, codes.ResourceExhausted, codes.Internal),
	)
}
