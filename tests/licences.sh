#!/usr/bin/env bash
# Checks that every dependency is under a licence that deny.toml allows, and comes from crates.io.
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/checks.sh"

need_conda cargo-deny=0.19.0
cd "$project"
cargo-deny --locked check licenses sources
