# A small Prometheus and Grafana for the fleet. Reach them with `kubectl port-forward`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - prometheus.yaml
  - grafana.yaml
  - network-policy.yaml
  - ../../grafana
configMapGenerator:
  - name: prometheus
    files: [prometheus.yml=scraping.yml]
