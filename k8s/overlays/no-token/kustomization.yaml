# For callers that send no token. Only the NetworkPolicy then keeps others out, so the cluster must enforce it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: pdf-parser-skill
      spec:
        template:
          spec:
            containers:
              - name: pdf-parser
                env:
                  - name: PDF_PARSER_TOKEN
                    $patch: delete
                  - name: PDF_PARSER_ALLOW_UNAUTHENTICATED
                    value: "true"
