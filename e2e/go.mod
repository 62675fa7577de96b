module github.com/retrylint/retrylint/e2e

go 1.26.0
