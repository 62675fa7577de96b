#!/usr/bin/env bash
# Drives real VS Code (code-server, in Chromium) with the packaged extension.
# Usage: vscode.sh [SCREENSHOT.png]
source "$(dirname "$0")/common.sh"
CHROMIUM=${CHROMIUM:-$(command -v chromium)} || fail "put chromium on PATH, or name a browser in CHROMIUM"
code_server=$(conda_install code-server code-server)
# The Node.js that comes with code-server runs TypeScript.
PATH=$(dirname "$code_server"):$PATH

for dir in "$root/editors/vscode" "$here"; do
	npm --prefix "$dir" install --silent --no-audit --no-fund
	npm --prefix "$dir" run --silent check
done
npm --prefix "$root/editors/vscode" run --silent package

module=$(new_module "shop")
CHROMIUM=$CHROMIUM node "$here/vscode.ts" "$root/editors/vscode/retrylint.vsix" "$scratch" "$module" "$@"
expect_fixed "$module" "unbounded"
