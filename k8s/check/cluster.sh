# Starts a real control plane on loopback, with no nodes, and points kubectl at a restricted namespace in it.
# shellcheck shell=bash disable=SC2154

start_cluster() {
  local etcd_port peer_port api_port
  read -r etcd_port peer_port api_port < <(free_ports 3)
  local etcd=http://127.0.0.1:$etcd_port api=https://127.0.0.1:$api_port token
  token=$(openssl rand -hex 16)
  openssl genrsa -out sa.key 2048 2>/dev/null
  echo "$token,admin,1,system:masters" >tokens.csv

  start etcd etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "http://127.0.0.1:$peer_port"
  start apiserver kube-apiserver --etcd-servers="$etcd" --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
    --endpoint-reconciler-type=none --secure-port="$api_port" --cert-dir=certs --token-auth-file=tokens.csv \
    --authorization-mode=RBAC --service-account-key-file=sa.key --service-account-signing-key-file=sa.key \
    --service-account-issuer="$api" --service-cluster-ip-range=10.0.0.0/24

  export KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/cache
  {
    kubectl config set-cluster check --server="$api" --insecure-skip-tls-verify
    kubectl config set-credentials check --token="$token"
    kubectl config set-context check --cluster=check --user=check --namespace=check
    kubectl config use-context check
  } >/dev/null
  eventually kubectl get --raw /readyz
  start controllers kube-controller-manager --kubeconfig="$KUBECONFIG" --controllers=job,serviceaccount \
    --leader-elect=false --secure-port=0

  kubectl create namespace check >/dev/null
  kubectl label namespace check pod-security.kubernetes.io/{enforce,warn}=restricted >/dev/null
  define_kind PodMonitoring podmonitorings
  define_kind Rules rules
}

# GKE defines these kinds. The stand-ins take any fields.
define_kind() {
  kubectl create -f - >/dev/null <<YAML
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: $2.monitoring.googleapis.com}
spec:
  group: monitoring.googleapis.com
  scope: Namespaced
  names: {kind: $1, plural: $2}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
YAML
  eventually kubectl get "$2.monitoring.googleapis.com"
}
