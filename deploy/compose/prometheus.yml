# Scrapes the services of deploy/compose.yaml.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [../alerts.yml]

scrape_configs:
  - job_name: redoubt
    static_configs:
      - targets: ["redoubt:7778", "redoubt-2:7778", "redoubt-3:7778"]
  # The load tester shares the gateway's network address.
  - job_name: redoubt-loadtest
    static_configs:
      - targets: ["gateway:7779"]
