# For promtool. Each minute has 100 requests.
rule_files: [rules.json]
tests:
  - interval: 1m
    input_series:
      - { series: pdf_parser_request_duration_seconds_count, values: 0+100x20 }
      - { series: 'pdf_parser_errors_total{code="STORAGE_UNAVAILABLE"}', values: 0+6x20 }
    alert_rule_test:
      - eval_time: 20m
        alertname: PdfParserErrorRate
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: More than 5% of requests to pdf-parser fail for reasons other than the document
  - interval: 1m
    input_series:
      - { series: pdf_parser_request_duration_seconds_count, values: 0+100x20 }
      - { series: 'pdf_parser_errors_total{code="CORRUPT_PDF"}', values: 0+50x20 }
      - { series: 'pdf_parser_errors_total{code="TIMEOUT"}', values: 0+4x20 }
    alert_rule_test:
      - eval_time: 20m
        alertname: PdfParserErrorRate
        exp_alerts: []
