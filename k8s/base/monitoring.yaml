# For Google Cloud Managed Service for Prometheus.
apiVersion: monitoring.googleapis.com/v1
kind: PodMonitoring
metadata:
  name: pdf-parser-skill
spec:
  selector:
    matchLabels:
      app: pdf-parser-skill
  endpoints:
    - port: http
      path: /metrics
      interval: 30s
---
apiVersion: monitoring.googleapis.com/v1
kind: Rules
metadata:
  name: pdf-parser-skill
spec:
  groups:
    - name: pdf-parser
      interval: 30s
      rules:
        - alert: PdfParserErrorRate
          # A bad request or a bad PDF is no fault of the service, and wakes nobody.
          expr: |
            sum(rate(pdf_parser_errors_total{code=~"INTERNAL|OVERLOADED|PERMISSION_DENIED|STORAGE_UNAVAILABLE|TIMEOUT"}[5m]))
              / sum(rate(pdf_parser_request_duration_seconds_count[5m])) > 0.05
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: More than 5% of requests to pdf-parser fail for reasons other than the document
