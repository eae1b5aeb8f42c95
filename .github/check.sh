#!/usr/bin/env bash
# Lints the GitHub Actions workflows.
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/../tests/checks.sh"

need_conda actionlint=1.7.12
cd "$project"
actionlint
echo "ok: the workflows"
