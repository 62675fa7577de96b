module example.com/strict

go 1.26.0

require github.com/retrylint/retrylint/backoff v0.0.0

replace github.com/retrylint/retrylint/backoff => ../../../backoff
