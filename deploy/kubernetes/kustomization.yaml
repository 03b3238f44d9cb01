# A fleet under Agones, its TLS gateway and its monitoring. docs/deploying.md explains them.
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: redoubt

resources:
  - namespace.yaml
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
  # Yours too. Each server is at https://NAME.play.example.org/.
  - name: gateway-settings
    literals: [REDOUBT_DOMAIN=play.example.org]
  - name: gateway
    files: [Caddyfile]
