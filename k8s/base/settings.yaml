apiVersion: v1
kind: ConfigMap
metadata:
  name: pdf-parser-config
# Each key is an environment variable, so any PDF_PARSER_ setting can go here too.
data:
  GCP_PROJECT_ID: YOUR_PROJECT
  GCS_BUCKET_NAME: YOUR_BUCKET
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: genkit-sa
  annotations:
    iam.gke.io/gcp-service-account: genkit-sa@YOUR_PROJECT.iam.gserviceaccount.com
