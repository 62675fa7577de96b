#!/usr/bin/env bash
# Drives headless Neovim, set up as the manual says, through a quick fix and a
# fix on save.
source "$(dirname "$0")/common.sh"
nvim=$(conda_install nvim nvim)

run() {
	PATH=$scratch/bin:$PATH XDG_STATE_HOME=$scratch \
		"$nvim" --headless --clean -n -l "$here/neovim.lua" "$root/editors/neovim" "$@"
}

module=$(new_module "quick fix")
run quick_fix "$module/stock.go"
expect_fixed "$module" "nojitter unbounded"

module=$(new_module "fix on save")
sed -i.bak $'s/$/\r/' "$module/stock.go"
run fix_on_save "$module/stock.go"
expect_fixed "$module" "unbounded"
if grep -qv $'\r$' "$module/stock.go"; then fail "the file lost its CRLF line endings"; fi
