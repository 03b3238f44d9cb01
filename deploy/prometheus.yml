# Scrapes a Redoubt server on this machine:
#   prometheus --config.file=deploy/prometheus.yml --web.listen-address=127.0.0.1:9090
global:
  scrape_interval: 5s

scrape_configs:
  - job_name: redoubt
    static_configs:
      - targets: ["127.0.0.1:7778"]
