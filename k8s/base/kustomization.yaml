apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - settings.yaml
  - deployment.yaml
  - service.yaml
  - scaling.yaml
  - network-policy.yaml
  - monitoring.yaml
