# Backfill pods share the egress rules. They listen on no port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pdf-parser
spec:
  podSelector:
    matchExpressions:
      - key: app
        operator: In
        values: [pdf-parser-skill, pdf-parser-backfill]
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        # Callers: labelled pods of this namespace.
        - podSelector:
            matchLabels:
              pdf-parser-caller: "true"
        # Managed Prometheus, on Standard and on Autopilot.
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [gmp-system, gke-gmp-system]
      ports:
        - port: 8080
  egress:
    # DNS, whose address depends on the cluster, and Cloud Storage, which has no fixed one.
    - ports:
        - port: 53
          protocol: UDP
        - port: 53
        - port: 443
    # Workload Identity.
    - to:
        - ipBlock:
            cidr: 169.254.169.252/32
      ports:
        - port: 987
        - port: 988
    # Workload Identity on Dataplane V2.
    - to:
        - ipBlock:
            cidr: 169.254.169.254/32
      ports:
        - port: 80
        - port: 8080
