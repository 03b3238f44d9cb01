# The only way in from outside. Point DOMAIN and *.DOMAIN at this Service.
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  type: LoadBalancer
  # Keeps players' addresses, which limits and bans go by.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/name: gateway
  ports:
    - {name: https, port: 443, targetPort: 8443}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gateway
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: gateway
      containers:
        - name: caddy
          image: caddy:2.10
          envFrom:
            - configMapRef: {name: gateway-settings}
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - {name: REDOUBT_POD_SUFFIX, value: ".servers.$(NAMESPACE).svc.cluster.local:7777"}
          ports:
            - {name: https, containerPort: 8443}
          readinessProbe:
            tcpSocket: {port: https}
          resources:
            requests: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            # The image's binary carries this capability, and cannot be started without it.
            capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
          volumeMounts:
            - {name: config, mountPath: /etc/caddy, readOnly: true}
            - {name: tls, mountPath: /etc/tls, readOnly: true}
            - {name: scratch, mountPath: /data, subPath: data}
            - {name: scratch, mountPath: /config, subPath: config}
      volumes:
        - name: config
          configMap: {name: gateway}
        - name: tls
          secret: {secretName: wildcard-tls}
        - name: scratch
          emptyDir: {}
