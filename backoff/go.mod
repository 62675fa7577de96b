module github.com/retrylint/retrylint/backoff

go 1.22
