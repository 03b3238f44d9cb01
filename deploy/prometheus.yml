# Scrapes a Redoubt server and a load tester on this machine:
#   prometheus --config.file=deploy/prometheus.yml --web.listen-address=127.0.0.1:9090
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: redoubt
    static_configs:
      - targets: ["127.0.0.1:7778"]
  # Up only while `redoubt-loadtest --metrics-listen 127.0.0.1:7779` runs.
  - job_name: redoubt-loadtest
    static_configs:
      - targets: ["127.0.0.1:7779"]
