apiVersion: v1
kind: Service
metadata:
  name: pdf-parser-skill
  labels:
    app: pdf-parser-skill
spec:
  selector:
    app: pdf-parser-skill
  ports:
    - name: http
      port: 8080
      targetPort: http
