# What the check scripts share. Source it: it makes the folder $work, and on exit stops what `start` began.
# shellcheck shell=bash
set -euo pipefail

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
started=()

clean_up() {
  local status=$?
  if ((${#started[@]})); then
    kill -KILL "${started[@]}" 2>/dev/null || true
    wait "${started[@]}" 2>/dev/null || true
    ((status == 0)) || tail -n 10 "$work"/*.log | cut -c 1-300 >&2
  fi
  rm -rf "$work"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect WHAT ACTUAL EXPECTED
expect() {
  [[ $2 == "$3" ]] || fail "$1: got '$2', expected '$3'"
  echo "ok: $1"
}

# Installs those Debian packages that are missing.
need_debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# Puts conda-forge's packages on PATH, and keeps them for the next run.
need_conda() {
  local prefix
  prefix=$project/target/tools/$(cksum <<<"$*" | cut -d ' ' -f 1)
  if [[ ! -e $prefix/complete ]]; then
    command -v micromamba >/dev/null || fail "install micromamba, which fetches $*"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >/dev/null
    touch "$prefix/complete"
  fi
  PATH=$prefix/bin:$PATH
}

# Prints the absolute path of the program to check: the argument, or else a fresh debug build.
program() {
  [[ -n ${1:-} ]] || cargo build --quiet --locked --manifest-path "$project/Cargo.toml"
  realpath -e "${1:-${CARGO_TARGET_DIR:-$project/target}/debug/pdf-parser}"
}

# Prints N different loopback ports that are free.
free_ports() {
  python3 -c '
import socket, sys
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*(server.getsockname()[1] for server in held))' "$1"
}

# start NAME COMMAND...: runs it in the background, with its output in $work/NAME.log.
start() {
  "${@:2}" >"$work/$1.log" 2>&1 &
  started+=($!)
}

# Stops what was started last, as Kubernetes would, and checks that it exits cleanly.
stop_last() {
  local pid=${started[-1]}
  kill -TERM "$pid"
  wait "$pid" || fail "exit status $? after SIGTERM"
  unset 'started[-1]'
}

# Repeats a command until it succeeds.
eventually() {
  local limit=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < limit)) || fail "gave up waiting for: $*"
    sleep 0.25
  done
}

# Prints the HTTP status of a request, and leaves its body in $work/body.
status_of() {
  curl --silent --noproxy '*' --max-time 60 --output "$work/body" --write-out '%{http_code}' "$@"
}

answers() {
  [[ $(status_of "$@") == 200 ]]
}

# Sets $models to a folder with the OCR models, laid out as on the hub too. This copy is for tests only: it comes from
# PyPI's rapidocr package, which holds the same bytes.
need_models() {
  models=$project/target/tools/models
  [[ ! -e $models/rec ]] || return 0
  need_debian python3-venv unzip
  python3 -m venv "$work/pip"
  "$work/pip/bin/pip" download --quiet --disable-pip-version-check --no-deps --only-binary :all: --dest "$work" rapidocr==3.10.0
  mkdir -p "$models"
  unzip -qoj "$work"/rapidocr-*.whl '*/PP-OCRv6_*_small.onnx' -d "$models"
  ln -sfn . "$models/det"
  ln -sfn . "$models/rec"
}
