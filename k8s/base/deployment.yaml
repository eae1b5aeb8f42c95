apiVersion: apps/v1
kind: Deployment
metadata:
  name: pdf-parser-skill
  labels:
    app: pdf-parser-skill
spec:
  # No `replicas`: the autoscaler sets that, and every apply would reset it.
  selector:
    matchLabels:
      app: pdf-parser-skill
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app: pdf-parser-skill
    spec:
      serviceAccountName: genkit-sa
      # Workload Identity goes through the metadata server, and needs no token in the pod.
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The preStop sleep, then a request's 30 s in the queue and its 120 s timeout.
      terminationGracePeriodSeconds: 165
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        runAsGroup: 1001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app: pdf-parser-skill
      containers:
        - name: pdf-parser
          image: YOUR_IMAGE
          args: [serve]
          envFrom:
            - configMapRef:
                name: pdf-parser-config
          env:
            - name: PDF_PARSER_LISTEN
              value: 0.0.0.0:8080
            - name: PDF_PARSER_TOKEN
              valueFrom:
                secretKeyRef:
                  name: pdf-parser-token
                  key: token
          ports:
            - name: http
              containerPort: 8080
          # The program takes its threads and its memory budget from the limits. OCR has two fifths of it.
          resources:
            requests:
              cpu: 500m
              memory: 768Mi
            limits:
              cpu: "2"
              memory: 768Mi
          readinessProbe:
            httpGet:
              path: /ready
              port: http
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Lets the Service drop this pod before the pod refuses new requests.
            preStop:
              sleep:
                seconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
