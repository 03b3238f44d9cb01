apiVersion: 1

datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    isDefault: true
    jsonData:
      # Prometheus's scrape_interval, from which Grafana works out $__rate_interval.
      timeInterval: 5s
