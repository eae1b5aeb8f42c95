#!/usr/bin/env bash
# Applies the manifests to a real API server, and runs the program with the arguments and environment that they give.
# Usage: k8s/check.sh [BINARY]
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/../tests/checks.sh"
# shellcheck source=k8s/check/cluster.sh
source "$project/k8s/check/cluster.sh"

binary=$(program "${1:-}")
need_debian curl jq openssl python3
need_conda kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd

# Older releases of Debian have promtool in the server's package, which is unpacked so that no server starts.
if [[ ! -x $project/target/tools/promtool/usr/bin/promtool ]]; then
  apt-get update -qq
  (cd "$work" && { apt-get download -qq promtool || apt-get download -qq prometheus; } 2>/dev/null)
  dpkg-deb --extract "$work"/prom*.deb "$project/target/tools/promtool"
fi
PATH=$project/target/tools/promtool/usr/bin:$PATH

cd "$work"
cp -r "$project/k8s" .
find k8s -name '*.yaml' -exec sed -i -e 's/YOUR_PROJECT/project/; s/YOUR_BUCKET/sources/' \
  -e 's/YOUR_RESULTS_BUCKET/results/; s/YOUR_IMAGE/pdf-parser:check/' {} +
start_cluster

# An empty folder stands in for Cloud Storage, where every object is then missing.
read -r port storage_port < <(free_ports 2)
mkdir empty
start storage python3 -m http.server --bind 127.0.0.1 --directory empty "$storage_port"
storage=STORAGE_EMULATOR_HOST=http://127.0.0.1:$storage_port
service=http://127.0.0.1:$port

apply() {
  kubectl apply --validate=strict --warnings-as-errors "$@" >/dev/null
  echo "ok: kubectl apply $*"
}

# Reads a pod or a template, and sets `arguments` and `settings` as the kubelet would for its container.
resolve() {
  cat >pod.json
  kubectl get configmaps,secrets -o json | jq '.items | INDEX(.kind + "/" + .metadata.name)' >stored.json
  jq -r --slurpfile stored stored.json '. as $pod | $stored[0] as $stored | .spec.containers[0]
    | (.envFrom[]? | $stored["ConfigMap/" + .configMapRef.name].data | to_entries[] | "\(.key)=\(.value)"),
      (.env[]? | .name + "=" + (.value // (.valueFrom
        | if .secretKeyRef then .secretKeyRef as $ref | $stored["Secret/" + $ref.name].data[$ref.key] | @base64d
          else $pod.metadata.labels[.fieldRef.fieldPath | split("\u0027")[1]] end)))' pod.json >settings
  mapfile -t settings <settings
  mapfile -t arguments < <(jq -r '.spec.containers[0].args[]' pod.json)
}

# invoke BUCKET [CURL_ARGUMENTS...]: prints the error code that a request for an object in the bucket gets.
invoke() {
  status_of --json "{\"input\": {\"file_url\": \"gs://$1/a.pdf\"}}" "${@:2}" \
    "$service/v1/skills/pdf_parser/invoke" >/dev/null
  jq -r .error_code body
}

# check_service NAME CODE_WITHOUT_TOKEN, with the pod template on standard input.
check_service() {
  resolve
  start service env -i "${settings[@]}" "$storage" PDF_PARSER_LISTEN="127.0.0.1:$port" "$binary" "${arguments[@]}"
  for probe in $(jq -r '.spec.containers[0] | .. | .httpGet?.path // empty' pod.json); do
    eventually answers "$service$probe"
  done
  expect "$1: a request with no token" "$(invoke sources)" "$2"
  expect "$1: a request for its bucket" "$(invoke sources --oauth2-bearer check)" NOT_FOUND
  expect "$1: a request for another bucket" "$(invoke other --oauth2-bearer check)" SOURCE_NOT_ALLOWED
  answers "$service$(kubectl get podmonitoring pdf-parser-skill -o jsonpath='{.spec.endpoints[0].path}')"
  grep -rhoE 'pdf_parser_[a-z_]+' k8s/base k8s/overlays | while read -r metric; do
    grep -q "^${metric}[{ ]" body || fail "the manifests use $metric, which the service does not have"
  done
  stop_last
}

deployed() {
  kubectl get deployment pdf-parser-skill -o json | jq .spec.template
}

# check_autopilot NAME, with the pod on standard input. Autopilot would raise a request of under 1 GiB for each CPU.
check_autopilot() {
  expect "$1 keeps to Autopilot's ratio" "$(jq '.spec.containers[0].resources.requests
    | (.memory | sub("Gi$"; "*1024") | rtrimstr("Mi") | split("*") | map(tonumber) | .[0] * (.[1] // 1) / 1024)
      >= (.cpu | if endswith("m") then rtrimstr("m") | tonumber / 1000 else tonumber end)')" true
}

grep -q '^docker build --platform linux/amd64 ' "$project/docs/deploying.md" || fail "Cloud Run needs an amd64 image"

# Cloud Run names a version of a secret where Kubernetes names a key.
kubectl create secret generic pdf-parser-token --from-literal={token,latest}=check >/dev/null
apply -k k8s
kubectl scale deployment pdf-parser-skill --replicas 7 >/dev/null
apply -k k8s
expect "an apply leaves the autoscaler's replicas alone" \
  "$(kubectl get deployment pdf-parser-skill -o jsonpath='{.spec.replicas}')" 7
check_autopilot Deployment < <(deployed)
check_service Deployment UNAUTHENTICATED < <(deployed)
expect "the Deployment listens on its port" "$(grep ^PDF_PARSER_LISTEN= settings)" \
  "PDF_PARSER_LISTEN=0.0.0.0:$(jq '.spec.containers[0].ports[0].containerPort' pod.json)"
apply -k k8s/overlays/no-token
check_service no-token NOT_FOUND < <(deployed)
apply -k k8s/overlays/queue-depth
check_service "Cloud Run" UNAUTHENTICATED < <(kubectl patch --local -f k8s/cloud-run.yaml --type merge -p '{}' -o json |
  jq .spec.template)

kubectl get rules pdf-parser-skill -o json | jq .spec >k8s/check/rules.json
promtool test rules k8s/check/alert-test.yaml >promtool.log || fail "the alert"
echo "ok: the alert fires for the service's errors alone"

pods_of() {
  kubectl get pods -l "batch.kubernetes.io/job-completion-index${1:+=$1}" -o name
}

has_pods() {
  [[ $(pods_of "$2" | wc -l) == "$1" ]]
}

# Reports that an index's pod exited with a code, as a kubelet would.
exit_with() {
  kubectl patch "$(pods_of "$1")" --subresource status --type merge -p "{\"status\": {\"phase\": \"Failed\",
    \"containerStatuses\": [{\"name\": \"pdf-parser\", \"state\": {\"terminated\": {\"exitCode\": $2}}}]}}" >/dev/null
}

# A count other than the file's shows that it reaches the arguments.
sed -i -E 's/^(  (completions|parallelism)): .*/\1: 5/' k8s/backfill/job.yaml
apply -k k8s/backfill
eventually has_pods 5 ""
mkdir sources
touch sources/{1..50}.pdf
for index in {0..4}; do
  has_pods 1 "$index" || fail "index $index has not one pod"
  resolve < <(kubectl get "$(pods_of "$index")" -o json)
  env -i "${settings[@]}" "$storage" "$binary" "${arguments[@]/gs:\/\//}" --dry-run 2>/dev/null >>planned
done
check_autopilot Job <pod.json
expect "the Job's pods take each document once" "$(wc -l <planned) $(sort -u planned | wc -l)" "50 50"

exit_with 0 1
exit_with 1 75
eventually has_pods 2 1
expect "exit code 75 is retried and 1 is not" \
  "$(kubectl get job pdf-parser-backfill -o jsonpath='{.status.failedIndexes}') $(pods_of 0 | wc -l)" "0 1"
