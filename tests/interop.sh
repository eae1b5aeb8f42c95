#!/usr/bin/env bash
# Checks the skill with its readers' own tools: agentskills, schemathesis and Genkit.
# Usage: tests/interop.sh PATH_TO_PDF_PARSER. It needs Python with venv and Node.js, and installs the rest.
set -euo pipefail

binary=$(realpath "${1:?usage: tests/interop.sh PATH_TO_PDF_PARSER}")
project=$(realpath "$(dirname "$0")/..")
tools=$project/target/interop
scratch=$(mktemp -d)
trap 'kill "${service:-}" 2>/dev/null || true; rm -rf "$scratch"' EXIT

python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check schemathesis==4.32.5 skills-ref==0.1.1
npm --prefix "$project/examples/genkit" ci --ignore-scripts --no-audit --no-fund --loglevel error

echo "== agentskills"
"$tools/bin/agentskills" validate "$project/skills/pdf-parser"

# No bucket is allowed, so no generated request can leave this machine.
export PDF_PARSER_TOKEN=interop NO_PROXY=127.0.0.1 no_proxy=127.0.0.1
env -i PDF_PARSER_TOKEN=$PDF_PARSER_TOKEN "$binary" serve --listen 127.0.0.1:0 --root "$project/fixtures" \
  2>"$scratch/log" &
service=$!
until PDF_PARSER_URL=$(grep -m1 -os 'http://127.0.0.1:[0-9]*' "$scratch/log"); do
  kill -0 "$service" || { cat "$scratch/log"; exit 1; }
  sleep 0.1
done
export PDF_PARSER_URL

echo "== schemathesis"
# With a real file as the example, successful responses are checked too.
"$binary" schema openapi | sed "s|gs://bucket/file.pdf|file://$project/fixtures/sample-report.pdf|" >"$scratch/openapi.json"
(cd "$scratch" && "$tools/bin/schemathesis" --config-file "$project/tests/schemathesis.toml" run openapi.json \
  --url "$PDF_PARSER_URL" --header "Authorization: Bearer $PDF_PARSER_TOKEN" --checks all --max-examples 100 --seed 1)

echo "== Genkit"
npm --prefix "$project/examples/genkit" test

kill "$service"
wait "$service"
