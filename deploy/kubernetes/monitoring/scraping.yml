# Scrapes the ops port of every game server in Prometheus's own namespace.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [/etc/alerts/*.yml]

scrape_configs:
  - job_name: redoubt
    kubernetes_sd_configs:
      - role: pod
        namespaces: {own_namespace: true}
        selectors:
          - {role: pod, label: app.kubernetes.io/name=redoubt}
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name, __meta_kubernetes_pod_phase]
        regex: ops;Running
        action: keep
      # The GameServer's name, which the dashboards offer as "Server".
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
