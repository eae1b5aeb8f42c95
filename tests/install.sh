#!/usr/bin/env bash
# Installs the program outside the checkout, from its package and from the last commit, and runs each copy.
# The builds are unoptimised and share the project's target folder, so only this crate is compiled again.
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/checks.sh"

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$project/target}

# install_and_run NAME CARGO_INSTALL_ARGUMENTS...
install_and_run() {
  cargo install --quiet --locked --debug --root "$work/$1" "${@:2}"
  "$work/$1/bin/pdf-parser" extract - --format text <"$project/fixtures/invoice.pdf" >"$work/$1.txt"
  grep -qi invoice "$work/$1.txt" || fail "the program from the $1 did not extract the invoice"
  "$work/$1/bin/pdf-parser" completions bash | bash -n
  echo "ok: installed from the $1"
}

cd "$project"
cargo package --quiet --locked --no-verify --allow-dirty
version=$(cargo pkgid | sed 's/.*[#@]//')
crate=$CARGO_TARGET_DIR/package/pdf-parser-$version.crate
size=$(stat -c %s "$crate")
((size < 10 << 20)) || fail "the package has $size bytes, more than crates.io takes"

cd "$work"
tar -xzf "$crate" --touch
install_and_run package --path "pdf-parser-$version"
install_and_run repository --git "file://$project" pdf-parser
