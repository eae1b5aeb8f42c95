apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - job.yaml
# Kubernetes tells a pod its index and not the count, so the count is copied into the arguments.
replacements:
  - source:
      kind: Job
      fieldPath: spec.completions
    targets:
      - select:
          kind: Job
        fieldPaths:
          - spec.template.spec.containers.0.args.1
        options:
          delimiter: "="
          index: 1
