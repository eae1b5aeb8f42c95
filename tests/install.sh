#!/usr/bin/env bash
# Installs the program outside the checkout, from its package and from the last commit, and runs each copy.
# The builds are unoptimised and share the project's target folder, so only our own crates are compiled again.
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
cargo package --workspace --quiet --locked --no-verify --allow-dirty
version=$(cargo pkgid pdf-parser | sed 's/.*[#@]//')
crate=$CARGO_TARGET_DIR/package/pdf-parser-$version.crate
size=$(stat -c %s "$crate")
((size < 10 << 20)) || fail "the package has $size bytes, more than crates.io takes"

cd "$work"
tar -xzf "$crate" --touch
# The package asks crates.io for the OCR crate, which would be published beside it.
tar -xzf "$CARGO_TARGET_DIR/package/pdf-parser-ocr-$version.crate" --touch
printf '\n[patch.crates-io]\npdf-parser-ocr.path = "../pdf-parser-ocr-%s"\n' "$version" >>"pdf-parser-$version/Cargo.toml"
cargo update --quiet --manifest-path "pdf-parser-$version/Cargo.toml" --workspace
install_and_run package --path "pdf-parser-$version"
install_and_run repository --git "file://$project" pdf-parser
