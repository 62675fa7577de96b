# For a golangci-lint built with retrylint's .custom-gcl.yml.
version: "2"

linters:
  enable:
    - retrylint
  settings:
    custom:
      retrylint:
        type: module
        description: Finds the retry code that causes outages.
        # Any key of .retrylint.yaml may be set here. Keys in that file apply to
        # go vet and the editor too, so prefer it.
        settings:
          # One issue for each finding; this needs uniq-by-line off, as below.
          join-lines: false

issues:
  # One loop often has several findings, and many loops have the same one.
  uniq-by-line: false
  max-issues-per-linter: 0
  max-same-issues: 0
