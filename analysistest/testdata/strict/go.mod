module example.com/strict

go 1.26.0

require (
	github.com/avast/retry-go/v4 v4.0.0
	github.com/retrylint/retrylint/backoff v0.0.0
)

replace (
	github.com/avast/retry-go/v4 => ./stubs/retry-go
	github.com/retrylint/retrylint/backoff => ../../../backoff
)
