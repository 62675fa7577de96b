# Sourced by the scripts that drive real editors. It builds retrylint, and
# gives them a scratch directory and these functions.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
	echo "$(basename "$0"): $*" >&2
	exit 1
}

# conda_install PACKAGE PROGRAM prints the path of a program from conda-forge.
conda_install() {
	local prefix=$root/.cache/$1
	if [[ ! -x $prefix/bin/$2 ]]; then
		command -v micromamba >/dev/null ||
			fail "micromamba is needed to install $1 from conda-forge; install micromamba, or put $2 in $prefix/bin"
		micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$1" >&2 || fail "cannot install $1"
	fi
	echo "$prefix/bin/$2"
}

# new_module NAME prints the path of a fresh copy of a module with no helper.
new_module() {
	cp -R "$here/testdata/shop" "$scratch/$1"
	echo "$scratch/$1"
}

# expect_fixed DIR RULES checks that a module builds, with the helper, and that
# the command finds just these rules in it.
expect_fixed() {
	grep -q '"example.com/shop/internal/backoff"' "$1/stock.go" || fail "the saved file does not import the helper"
	go -C "$1" build ./... || fail "the fixed module does not build"
	local left
	left=$(cd "$1" && "$scratch/bin/retrylint" -json ./... | awk -F'"' '/^\t\t"/ { print $2 }' | xargs)
	[[ $left == "$2" ]] || fail "the findings left are '$left', not '$2'"
	echo "ok: $(basename "$1") builds, and what is left is: ${left:-nothing}"
}

go -C "$root" build -o "$scratch/bin/retrylint" ./cmd/retrylint
