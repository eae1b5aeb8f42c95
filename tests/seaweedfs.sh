#!/usr/bin/env bash
# Runs a backfill against a real object store, SeaweedFS, as a cross-check of the fake that the other tests use.
# Usage: tests/seaweedfs.sh [BINARY] [FOLDER_OF_PDFS]
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/checks.sh"

binary=$(program "${1:-}")
need_debian curl python3 jq
need_conda seaweedfs=4.18

read -ra ports < <(free_ports 8)
export STORAGE_EMULATOR_HOST=http://127.0.0.1:${ports[0]}
mkdir "$work/data" "$work/in"
cp "${2:-$project/fixtures}"/*.pdf "$work/in"
cd "$work"
echo '{"identities":[{"name":"anonymous","actions":["Admin","Read","Write","List"]}]}' >s3.json
start seaweedfs weed server -dir=data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
  -master.volumeSizeLimitMB=256 -volume.max=32 -volume.preStopSeconds=0 -s3 -s3.config=s3.json -s3.port.iceberg=0 \
  -s3.port="${ports[0]}" -s3.port.grpc="${ports[1]}" -master.port="${ports[2]}" -master.port.grpc="${ports[3]}" \
  -volume.port="${ports[4]}" -volume.port.grpc="${ports[5]}" -filer.port="${ports[6]}" -filer.port.grpc="${ports[7]}"
eventually answers -X PUT "$STORAGE_EMULATOR_HOST/sources"
eventually answers -X PUT "$STORAGE_EMULATOR_HOST/results"

url_of() {
  echo "$STORAGE_EMULATOR_HOST/$1/$(jq -rn --arg name "$2" '$name | @uri')"
}

upload() {
  eventually answers --upload-file "in/$1" "$(url_of sources/pdfs "$1")"
}

# Prints the counts from a run's summary.
backfill() {
  "$binary" batch gs://sources/pdfs --out gs://results/text 2>&1 |
    sed -nE 's/^finished: ([^;]*);.*/\1/p'
}

# A name that needs escaping, a file that is read by range, and more names than a page of a listing holds.
cp "$project/fixtures/invoice.pdf" 'in/年报 #1?%20+.PDF'
{ cat "$project/fixtures/invoice.pdf" && head -c 9M /dev/zero | tr '\0' '\n' && tail -c 200 "$project/fixtures/invoice.pdf"; } >in/large.pdf
names=(in/*)
names=("${names[@]#in/}")
for name in "${names[@]}"; do upload "$name"; done
curl --silent --fail --noproxy '*' --upload-file "$project/fixtures/invoice.pdf" \
  "$STORAGE_EMULATOR_HOST/sources/pdfs/many/[0001-1100].pdf" >/dev/null
count=$((${#names[@]} + 1100))

expect "a first run does every document" "$(backfill)" "$count extracted, 0 up to date, 0 failed"
for name in "${names[@]}"; do
  answers "$(url_of results/text "$name.json")" || fail "no result for $name"
  "$binary" extract "in/$name" | cmp - body || fail "the result for $name is not what extract prints"
  "$binary" extract "gs://sources/pdfs/$name" | cmp - body || fail "$name reads differently from the bucket"
done
echo "ok: results are the same from disk and from the bucket"
expect "a second run does nothing" "$(backfill)" "0 extracted, $count up to date, 0 failed"

cp "$project/fixtures/sample-report.pdf" in/large.pdf
upload large.pdf
status_of -X DELETE "$(url_of results/text/many 1050.pdf.json)" >/dev/null
expect "a changed source and a lost result are redone" "$(backfill)" "2 extracted, $((count - 2)) up to date, 0 failed"

echo "no PDF" >in/large.pdf
upload large.pdf
expect "a source that is spoilt fails" "$(backfill)" "0 extracted, $((count - 1)) up to date, 1 failed"
expect "its result has left the results" "$(status_of "$(url_of results/text large.pdf.json)")" 404
answers "$(url_of results/text/.pdf-parser/stale/4 large.pdf.json.old)" || fail "its result was not set aside"
"$binary" extract "$project/fixtures/sample-report.pdf" | cmp - body || fail "its result was not set aside whole"
