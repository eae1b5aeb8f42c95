# Also scales on waiting requests. It needs the Custom Metrics Stackdriver Adapter in the cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  # Or ../no-token.
  - ../../base
patches:
  - target:
      kind: HorizontalPodAutoscaler
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: Pods
          pods:
            metric:
              name: prometheus.googleapis.com|pdf_parser_queue_depth|gauge
            target:
              type: AverageValue
              averageValue: "4"
