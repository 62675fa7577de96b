#!/usr/bin/env bash
# Drives Helix, set up as the manual says, through a quick fix. It needs tmux.
source "$(dirname "$0")/common.sh"
command -v tmux >/dev/null || fail "tmux is needed to give Helix a terminal"
hx=$(conda_install helix hx)
module=$(new_module "quick fix")
mkdir "$module/.helix"
cp "$root/editors/helix/languages.toml" "$module/.helix/"

terminal() { tmux -S "$scratch/tmux" "$@"; }
trap 'terminal kill-server 2>/dev/null; rm -rf "$scratch"' EXIT

# await TEXT returns once the screen shows it.
await() {
	for _ in $(seq 600); do
		[[ $(terminal capture-pane -p) == *"$1"* ]] && return
		sleep 0.2
	done
	terminal capture-pane -p >&2
	fail "Helix never showed '$1'"
}

PATH=$scratch/bin:$PATH terminal new-session -d -x 200 -y 50 -c "$module" "$hx" --log "$scratch/helix.log" stock.go
await "● 3"
terminal send-keys "]d" " a"
await "(writes internal/backoff)"
terminal send-keys Enter
await "● 2"
terminal send-keys ":write" Enter
await "written"
expect_fixed "$module" "nojitter unbounded"
