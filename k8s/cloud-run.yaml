# The stand-by for when the cluster is down: gcloud run services replace k8s/cloud-run.yaml --region REGION
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: pdf-parser-skill
  annotations:
    run.googleapis.com/ingress: internal
    # Callers send the same bearer token as in the cluster, in the header that Cloud Run's own check would use.
    run.googleapis.com/invoker-iam-disabled: "true"
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/maxScale: "10"
    spec:
      serviceAccountName: genkit-sa@YOUR_PROJECT.iam.gserviceaccount.com
      containerConcurrency: 16
      timeoutSeconds: 160
      containers:
        - image: YOUR_IMAGE
          args: [serve]
          ports:
            - containerPort: 8080
          env:
            - name: GCP_PROJECT_ID
              value: YOUR_PROJECT
            - name: GCS_BUCKET_NAME
              value: YOUR_BUCKET
            - name: PDF_PARSER_TOKEN
              valueFrom:
                secretKeyRef:
                  name: pdf-parser-token
                  key: latest
            # Cloud Run's sandbox need not show its limits as a control group.
            - name: PDF_PARSER_THREADS
              value: "2"
            - name: PDF_PARSER_MEMORY
              value: 768MiB
          resources:
            limits:
              cpu: "2"
              memory: 1Gi
          startupProbe:
            httpGet:
              path: /ready
            periodSeconds: 1
            failureThreshold: 20
          livenessProbe:
            httpGet:
              path: /health
            timeoutSeconds: 5
