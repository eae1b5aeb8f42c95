# The service, with a bearer token. docs/deploying.md says what to fill in first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - base
