# These files as ConfigMaps, for deploy/kubernetes. Kustomize reads no file above its own folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: dashboards
    files:
      - dashboards/load-test.json
      - dashboards/network.json
      - dashboards/overview.json
      - dashboards/tick-anatomy.json
  - name: grafana-dashboard-providers
    files: [provisioning/dashboards/redoubt.yml]
  - name: grafana-datasources
    files: [provisioning/datasources/prometheus.yml]
