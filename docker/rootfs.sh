#!/usr/bin/env bash
# Builds the static program and lays out every file of the image. The Dockerfile and docker/check.sh both call it.
# Usage: docker/rootfs.sh FOLDER [CARGO_PROFILE]
set -euo pipefail

root=$(realpath -m "$1")
profile=${2:-release}
cd "$(dirname "$0")/.."

# Naming the target keeps the flags away from build scripts and macros, which cannot be static.
target=$(rustc --print host-tuple)
# A static program cannot look getrandom up at run time, and would fall back on /dev/urandom.
export RUSTFLAGS='-C target-feature=+crt-static --cfg getrandom_backend="linux_getrandom"'
cargo build --locked --profile "$profile" --target "$target" --bin pdf-parser

umask 022
install -D -m 755 "${CARGO_TARGET_DIR:-target}/$target/${profile/#dev/debug}/pdf-parser" "$root/pdf-parser"
install -D -m 644 -t "$root/etc/ssl/certs" /etc/ssl/certs/ca-certificates.crt
install -D -m 644 -t "$root/licences" LICENSE-*
install -m 644 /usr/share/doc/libc6/copyright "$root/licences/glibc"
"$root/pdf-parser" models pull --models "$root/models"
echo "The files in /models are PP-OCRv6 small, by PaddlePaddle, under LICENSE-APACHE." >"$root/licences/models"
install -d -m 1777 "$root/tmp"
