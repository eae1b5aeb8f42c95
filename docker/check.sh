#!/usr/bin/env bash
# Builds the image's final stage with no registry and no daemon, and runs the image's own files. It needs root.
# Usage: docker/check.sh [CARGO_PROFILE]
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/../tests/checks.sh"

profile=${1:-release}
largest_release=$((60 * 1000 * 1000))
need_debian buildah ca-certificates curl jq python3
need_models
read -r port storage_port hub_port < <(free_ports 3)

buildah() {
  command buildah --storage-driver vfs --root "$work/store" --runroot "$work/run" "$@"
}

start hub python3 -m http.server --bind 127.0.0.1 --directory "$models" "$hub_port"
eventually answers "http://127.0.0.1:$hub_port"

# The folder stands in for the stage called "build", whose base image would have to be pulled.
PDF_PARSER_MODELS_URL=http://127.0.0.1:$hub_port "$project/docker/rootfs.sh" "$work/build/rootfs" "$profile"
buildah bud --quiet --pull-never --build-context build="$work/build" --file "$project/docker/Dockerfile" \
  --tag pdf-parser "$project" >/dev/null
buildah inspect --type image pdf-parser | jq .OCIv1.config >"$work/config.json"
root=$(buildah mount "$(buildah from --pull-never pdf-parser)")

size=$(du --summarize --bytes "$root" | cut -f 1)
echo "The image's files have $size bytes."
[[ $profile != release ]] || ((size < largest_release)) || fail "the image is over $largest_release bytes"

user=$(jq -r .User "$work/config.json")
expect "the user" "$user" 1001:1001
mapfile -t settings < <(jq -r '.Env[]' "$work/config.json")
mapfile -t entrypoint < <(jq -r '.Entrypoint[]' "$work/config.json")
mapfile -t default_command < <(jq -r '.Cmd[]' "$work/config.json")

# Root owns every file, so with /tmp closed the user can write nowhere: a read-only root.
chmod 755 "$root/tmp"
expect "files that the user could write" "$(find "$root" ! -user root -o -perm /022)" ""
# A container runtime supplies this file.
echo "127.0.0.1 storage.test" >"$root/etc/hosts"
chmod 755 "$root"
enter=(env -i "${settings[@]}" PDF_PARSER_LISTEN="127.0.0.1:$port" PDF_PARSER_TOKEN=check
  STORAGE_EMULATOR_HOST="https://storage.test:$storage_port" "$(command -v chroot)" --userspec="$user" "$root")

"${enter[@]}" "${entrypoint[@]}" extract - <"$project/fixtures/sample-report.pdf" >"$work/result.json"
expect "extracting a fixture" "$(jq '.text_content != "" and .tables != []' "$work/result.json")" true
"${enter[@]}" "${entrypoint[@]}" extract - --pages 1 <"$project/fixtures/scans.pdf" >"$work/result.json"
expect "reading a scan" "$(jq '.text_content | contains("13,611.46")' "$work/result.json")" true

# Reaching this server takes the static resolver and the image's CA roots, which must refuse its certificate.
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=storage.test -addext basicConstraints=CA:FALSE \
  -keyout "$work/key.pem" -out "$work/cert.pem" 2>/dev/null
start storage openssl s_server -www -accept "127.0.0.1:$storage_port" -key "$work/key.pem" -cert "$work/cert.pem"
eventually answers --insecure "https://127.0.0.1:$storage_port"
refusal=$("${enter[@]}" "${entrypoint[@]}" extract gs://bucket/a.pdf 2>&1 || true)
expect "resolving a name and checking a certificate" "$(grep -o UnknownIssuer <<<"$refusal" || echo "$refusal")" UnknownIssuer

start service "${enter[@]}" "${entrypoint[@]}" "${default_command[@]}"
eventually answers "http://127.0.0.1:$port/health"
echo "ok: /health"
expect "an upload" "$(status_of -H 'Authorization: Bearer check' -H 'Content-Type: application/pdf' \
  --data-binary "@$project/fixtures/sample-report.pdf" "http://127.0.0.1:$port/v1/extract")" 200
stop_last
