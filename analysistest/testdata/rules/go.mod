module rules

go 1.24

require github.com/retrylint/retrylint/backoff v0.0.0

replace github.com/retrylint/retrylint/backoff => ../../../backoff
