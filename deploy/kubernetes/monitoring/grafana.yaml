apiVersion: apps/v1
kind: Deployment
metadata:
  name: grafana
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: grafana
  template:
    metadata:
      labels:
        app.kubernetes.io/name: grafana
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 472
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: grafana
          image: grafana/grafana:12.2.0
          env:
            - {name: PROMETHEUS_URL, value: "http://prometheus:9090"}
            - {name: REDOUBT_DASHBOARDS, value: /etc/redoubt/dashboards}
            - name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH
              value: /etc/redoubt/dashboards/overview.json
            # Only `kubectl port-forward` reaches it, and that has asked who you are.
            - {name: GF_SERVER_HTTP_ADDR, value: 127.0.0.1}
            - {name: GF_AUTH_ANONYMOUS_ENABLED, value: "true"}
            - {name: GF_ANALYTICS_REPORTING_ENABLED, value: "false"}
            - {name: GF_ANALYTICS_CHECK_FOR_UPDATES, value: "false"}
            - {name: GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES, value: "false"}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: dashboards, mountPath: /etc/redoubt/dashboards, readOnly: true}
            - {name: providers, mountPath: /etc/grafana/provisioning/dashboards, readOnly: true}
            - {name: datasources, mountPath: /etc/grafana/provisioning/datasources, readOnly: true}
      volumes:
        - name: dashboards
          configMap: {name: dashboards}
        - name: providers
          configMap: {name: grafana-dashboard-providers}
        - name: datasources
          configMap: {name: grafana-datasources}
