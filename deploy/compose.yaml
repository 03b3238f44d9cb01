# Three servers behind one address, with PostgreSQL, Prometheus and Grafana. See docs/deploying.md.
#   docker-compose -f deploy/compose.yaml up --build
# With Compose 2, the command is `docker compose`.
services:
  # The only way in for players. The servers' own ports stay inside this project's network.
  gateway:
    image: caddy:2.10
    ports:
      - "${REDOUBT_PLAY_HOST:-127.0.0.1}:7777:7777"
    environment:
      # To add a server, list it here, below, and in compose/prometheus.yml.
      GATEWAY_UPSTREAMS: redoubt:7777 redoubt-2:7777 redoubt-3:7777
    volumes:
      - ./compose/Caddyfile:/etc/caddy/Caddyfile:ro
    depends_on: [redoubt]
    restart: unless-stopped

  redoubt: &server
    build: &build
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      # It has the bundled database's URL and a load-test token. Variables win over it.
      REDOUBT_CONFIG: /secrets/redoubt.toml
      REDOUBT_OPS_LISTEN: 0.0.0.0:7778
      # Docker gives the gateway an address in one of these.
      REDOUBT_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      # With none, a server would answer to any host name that the gateway passes on.
      REDOUBT_PUBLIC_URL: ${REDOUBT_PUBLIC_URL:-http://127.0.0.1:7777/}
      # These are passed on if they are set.
      REDOUBT_DATABASE_URL:
      REDOUBT_ALLOWED_HOSTS:
      REDOUBT_ALLOW_LOAD_TEST:
      REDOUBT_LOAD_TEST_TOKEN:
      REDOUBT_REPLAY_MAX_MB:
      REDOUBT_SERVICE_TOKEN:
      REDOUBT_WEBHOOK_URL:
      REDOUBT_WEBHOOK_SECRET:
    volumes:
      # Your maps and rules, caches, and whatever a server with no database has left there.
      - matches:/var/lib/redoubt
      - secrets:/secrets:ro
    depends_on:
      postgres: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 1m
  redoubt-2: *server
  redoubt-3: *server

  postgres:
    image: postgres:17
    # A server uses up to about 10.
    command: [postgres, -c, max_connections=100]
    environment:
      POSTGRES_USER: redoubt
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    # Over TCP, since at its first start it answers on the Unix socket before it is ready.
    healthcheck:
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=redoubt]
      interval: 2s
      start_period: 2m
    depends_on:
      make-secrets: {condition: service_completed_successfully}
    restart: unless-stopped
    stop_grace_period: 1m

  make-secrets:
    image: postgres:17
    entrypoint: [sh, /make-secrets.sh, /secrets]
    network_mode: none
    volumes:
      - ./compose/make-secrets.sh:/make-secrets.sh:ro
      - secrets:/secrets

  # In the gateway's network namespace, so that it asks for a host that the servers answer to.
  load:
    profiles: [load]
    build: *build
    network_mode: service:gateway
    environment:
      REDOUBT_LOAD_TEST_TOKEN:
    entrypoint:
      - sh
      - -c
      - >-
        REDOUBT_LOAD_TEST_TOKEN=$${REDOUBT_LOAD_TEST_TOKEN:-$$(cat /secrets/load-test-token)}
        exec redoubt-loadtest --url=http://127.0.0.1:7777 --metrics-listen=0.0.0.0:7779 "$$@"
      - load
    command: [--matches=20, --enemies=150, --duration=10m]
    volumes:
      - secrets:/secrets:ro
    depends_on:
      redoubt: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v2.53.5
    command: [--config.file=/etc/redoubt/compose/prometheus.yml, --storage.tsdb.path=/prometheus]
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./compose/prometheus.yml:/etc/redoubt/compose/prometheus.yml:ro
      - ./alerts.yml:/etc/redoubt/alerts.yml:ro
      - series:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.2.0
    ports:
      - 127.0.0.1:3000:3000
    environment:
      PROMETHEUS_URL: http://prometheus:9090
      REDOUBT_DASHBOARDS: /etc/redoubt/dashboards
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/redoubt/dashboards/overview.json
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/redoubt/dashboards:ro
    restart: unless-stopped

volumes:
  database:
  matches:
  secrets:
  series:
