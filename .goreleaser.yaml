# Release with the newest Go: a binary reads code only for toolchains up to the
# one that built it.
version: 2
project_name: retrylint

builds:
  - main: ./cmd/retrylint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/retrylint/retrylint/internal/cli.releaseVersion=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, docs]

checksum:
  name_template: checksums.txt

git:
  # The helper is a module with tags of its own.
  ignore_tags: [backoff/*]
