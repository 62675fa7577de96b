// Package hasty is apart from its parent, which may replace any client's CheckRetry.
package hasty

import "github.com/hashicorp/go-retryablehttp"

func noPause() *retryablehttp.Client {
	client := retryablehttp.NewClient() // want nodelay
	client.RetryWaitMin = 0
	return client
}
