# An account of its own, since a backfill writes and the service only reads.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pdf-parser-backfill
  annotations:
    iam.gke.io/gcp-service-account: pdf-parser-backfill@YOUR_PROJECT.iam.gserviceaccount.com
---
apiVersion: batch/v1
kind: Job
metadata:
  name: pdf-parser-backfill
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 6
  # Exit code 75, and a kill, use up one of the index's retries.
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # Some documents can never succeed. The other indexes go on.
      - action: FailIndex
        onExitCodes:
          operator: In
          values: [1]
      # The arguments are wrong, for every index.
      - action: FailJob
        onExitCodes:
          operator: In
          values: [2]
  template:
    metadata:
      labels:
        app: pdf-parser-backfill
    spec:
      restartPolicy: Never
      serviceAccountName: pdf-parser-backfill
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        runAsGroup: 1001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: pdf-parser
          image: YOUR_IMAGE
          args:
            - batch
            - --shard=4
            - gs://YOUR_BUCKET/
            - --out=gs://YOUR_RESULTS_BUCKET/extracted
          # Autopilot wants 1 GiB for each CPU, and raises a smaller request.
          resources:
            requests:
              cpu: "2"
              memory: 2Gi
              ephemeral-storage: 4Gi
            limits:
              cpu: "2"
              memory: 2Gi
              ephemeral-storage: 4Gi
          # For sorting the ledger, and for large results.
          volumeMounts:
            - name: tmp
              mountPath: /tmp
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: tmp
          emptyDir: {}
