package failsafe

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/failsafegrpc"
	"github.com/failsafe-go/failsafe-go/failsafehttp"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	"google.golang.org/grpc"

	"example.com/libraries/remote"
)

func noDelayByDefault(ctx context.Context, s remote.Store) error {
	return failsafe.With(retrypolicy.NewWithDefaults[any]()).Run(func() error { return s.Put(ctx, "k") }) // want nodelay
}

func jitterWithoutDelay(ctx context.Context, s remote.Store) error {
	policy := retrypolicy.NewBuilder[any]().WithJitter(time.Second).Build()
	return failsafe.With(policy).Run(func() error { return s.Put(ctx, "k") }) // want nodelay
}

func noJitter(ctx context.Context, s remote.Store) (string, error) {
	policy := retrypolicy.NewBuilder[string]().
		WithBackoff(time.Second, time.Minute).
		WithMaxRetries(5).
		Build()
	return failsafe.With(policy).WithContext(ctx).Get(func() (string, error) { return s.Get(ctx, "k") }) // want nojitter
}

func forEver(s remote.Store) error {
	policy := retrypolicy.NewBuilder[any]().WithMaxAttempts(-1).WithRandomDelay(time.Second, time.Minute).Build()
	return failsafe.With(policy).Run(func() error { return s.Put(context.Background(), "k") }) // want unbounded
}

func everyStatus(url string) error {
	return failsafe.With(jittered().Build()).Run(func() error { return remote.Delete(url) }) // want retry4xx
}

func transport() http.RoundTripper {
	return failsafehttp.NewRoundTripper(nil, failsafehttp.NewRetryPolicyBuilder().Build()) // want nodelay
}

func post(url, order string) (*http.Response, error) {
	policy := failsafehttp.NewRetryPolicyBuilder().WithBackoff(time.Second, time.Minute).WithJitterFactor(0.25).Build()
	client := &http.Client{Transport: failsafehttp.NewRoundTripper(http.DefaultTransport, policy)}
	return client.Post(url+"/orders", "text/plain", strings.NewReader(order)) // want nonidempotent
}

func request(url string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodPost, url+"/orders", nil)
	if err != nil {
		return nil, err
	}
	policy := failsafehttp.NewRetryPolicyBuilder().WithDelay(time.Second).Build()
	return failsafehttp.NewRequest(req, http.DefaultClient, policy).Do() // want nojitter nonidempotent
}

func interceptor() grpc.UnaryClientInterceptor {
	return failsafegrpc.NewUnaryClientInterceptor(failsafegrpc.NewRetryPolicyBuilder[any]().WithDelay(time.Second).Build()) // want nojitter
}
