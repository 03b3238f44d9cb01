# A fleet under Agones, with its database, TLS gateway and monitoring. It needs the secrets
# `database`, `tickets` and `wildcard-tls`, which docs/deploying.md shows how to make.
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: redoubt

resources:
  - namespace.yaml
  - postgres.yaml  # leave it out if you bring your own database
  - fleet.yaml
  - autoscaler.yaml
  - gateway.yaml
  - network-policy.yaml
  - monitoring

# Yours, built from deploy/Dockerfile.
images:
  - name: redoubt
    newName: registry.example.org/redoubt
    newTag: 0.1.0

configMapGenerator:
  # Yours too. The fleet is at https://play.example.org/.
  - name: gateway-settings
    literals: [REDOUBT_DOMAIN=play.example.org]
  - name: gateway
    files: [Caddyfile]
