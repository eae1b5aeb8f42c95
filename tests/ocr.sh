#!/usr/bin/env bash
# Runs the tests that need the OCR models, and compares our networks with rten's.
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/checks.sh"

need_models
cd "$project"
export PDF_PARSER_MODELS=$models
cargo test --locked --test suite -- --ignored ocr:: service::scans::
cargo test --locked --package pdf-parser-ocr --features reference --lib reference
