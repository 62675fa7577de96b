# Copy to .github/workflows/retrylint.yml, and set the repository variables
# RETRYLINT_URL (a git URL of retrylint) and RETRYLINT_REF (a tag or branch).
name: retrylint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  retrylint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write # for code scanning only
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable

      - name: Install retrylint
        env:
          URL: ${{ vars.RETRYLINT_URL }}
          REF: ${{ vars.RETRYLINT_REF }}
        run: |
          git clone --depth 1 --branch "$REF" "$URL" "$RUNNER_TEMP/retrylint"
          go -C "$RUNNER_TEMP/retrylint" install ./cmd/retrylint

      # Annotates the pull request, and fails on findings that no baseline accepts.
      - name: Check
        run: retrylint -format=github ./...

      # The last two steps are optional: they feed GitHub's code scanning.
      - name: Write SARIF
        if: ${{ !cancelled() && github.event_name == 'push' }}
        run: retrylint -format=sarif ./... > retrylint.sarif
      - name: Upload SARIF
        if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: retrylint.sarif
