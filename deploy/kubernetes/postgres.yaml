# One PostgreSQL on a persistent volume. Play waits while it restarts, and losing the volume loses
# everything. To use a managed or replicated one instead, see docs/deploying.md.
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector:
    app.kubernetes.io/name: postgres
  ports:
    - {name: postgres, port: 5432}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  # A second would be a separate database, not a replica.
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: postgres
  template:
    metadata:
      labels:
        app.kubernetes.io/name: postgres
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: postgres:17
          # About 10 connections a server, and an update may double the autoscaler's 20 servers.
          args: [-c, max_connections=450, -c, shared_buffers=1GB, -c, max_wal_size=4GB]
          env:
            - {name: POSTGRES_USER, value: redoubt}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: database, key: password}
            # Below the volume's top, which may hold lost+found.
            - {name: PGDATA, value: /var/lib/postgresql/data/17}
          ports:
            - {name: postgres, containerPort: 5432}
          # Over TCP, since at its first start it answers on the Unix socket before it is ready.
          readinessProbe:
            exec:
              command: [pg_isready, --quiet, --host=127.0.0.1, --username=redoubt]
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: scratch, mountPath: /var/run/postgresql, subPath: run}
            - {name: scratch, mountPath: /tmp, subPath: tmp}
      volumes:
        - name: scratch
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: postgres
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: redoubt
      ports: [{port: 5432}]
