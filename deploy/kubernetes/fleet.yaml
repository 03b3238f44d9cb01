# The game servers. The autoscaler sets their number.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: redoubt
spec:
  # Scale-down takes the servers with the most free rooms first. Packed would sort by node before
  # this priority, and so delete the spare server and retire busy ones.
  scheduling: Distributed
  priorities:
    - {type: Counter, key: rooms, order: Descending}
  # Agones never replaces an Allocated server, and a busy one would stay Allocated for ever. With
  # this label it hands its matches to the other servers, and shuts down.
  allocationOverflow:
    labels:
      redoubt/retired: "true"
  template:
    spec:
      ports:
        # No port on the node: players come through the gateway.
        - {name: play, portPolicy: None, containerPort: 7777, protocol: TCP}
      counters:
        # For two cores and the load scenario `browsers`. docs/deploying.md has the sums.
        rooms: {count: 0, capacity: 100}
      health: {initialDelaySeconds: 30, periodSeconds: 5, failureThreshold: 3}
      eviction: {safe: OnUpgrade}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: redoubt
            # Keeps the Service `play` off the pods of an older fleet that has no database.
            redoubt/storage: database
        spec:
          subdomain: servers
          # Keeps the pods on few nodes. Agones adds such a preference only to a Packed fleet.
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchLabels:
                        app.kubernetes.io/name: redoubt
          # Longer than the drain, which lasts its full time only if no server can take over.
          terminationGracePeriodSeconds: 45
          enableServiceLinks: false
          securityContext:
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: redoubt
              image: redoubt
              args: [serve, --agones]
              env:
                - {name: REDOUBT_LISTEN, value: "0.0.0.0:7777"}
                - {name: REDOUBT_OPS_LISTEN, value: "0.0.0.0:7778"}
                - {name: REDOUBT_CLUSTER_LISTEN, value: "0.0.0.0:7780"}
                - name: REDOUBT_CLUSTER_HOST
                  valueFrom:
                    fieldRef: {fieldPath: status.podIP}
                - {name: REDOUBT_DATABASE_URL_FILE, value: /etc/redoubt/database/url}
                - {name: REDOUBT_DATA_DIR, value: /var/lib/redoubt}
                - {name: REDOUBT_DRAIN_SECONDS, value: "15"}
                # For the whole fleet. Keep it well below the size of the database's volume.
                - {name: REDOUBT_REPLAY_MAX_MB, value: "30000"}
                - {name: REDOUBT_LOG_FORMAT, value: json}
                # There is no CPU limit to count them from: a quota would stall ticks.
                - {name: REDOUBT_THREADS, value: "2"}
                # Above the counter's capacity, which leaves room for rematches and take-overs.
                - {name: REDOUBT_MAX_MATCHES, value: "192"}
                # The gateway's pods are somewhere in these. Narrow them to your pod range.
                - name: REDOUBT_TRUSTED_PROXIES
                  value: 10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16
                - {name: REDOUBT_TICKET_SECRET_FILE, value: /etc/redoubt/tickets/secret}
              ports:
                - {name: ops, containerPort: 7778}
                - {name: link, containerPort: 7780}
              # It fails while the server hands over or has no lease. Agones' own health check does not.
              readinessProbe:
                httpGet: {path: /readyz, port: ops}
                periodSeconds: 1
                failureThreshold: 1
              resources:
                requests: {cpu: "2", memory: 2Gi}
                limits: {memory: 2Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: data, mountPath: /var/lib/redoubt}
                - {name: scratch, mountPath: /tmp}
                - {name: database, mountPath: /etc/redoubt/database, readOnly: true}
                - {name: tickets, mountPath: /etc/redoubt/tickets, readOnly: true}
          volumes:
            # Only caches.
            - name: data
              emptyDir: {sizeLimit: 2Gi}
            # A mode pack is unpacked here while it is loaded.
            - name: scratch
              emptyDir: {sizeLimit: 128Mi}
            - name: database
              secret:
                secretName: database
                items: [{key: url, path: url}]
            - name: tickets
              secret: {secretName: tickets}
---
# Balances over the servers that are ready, for the gateway.
apiVersion: v1
kind: Service
metadata:
  name: play
spec:
  selector:
    app.kubernetes.io/name: redoubt
    redoubt/storage: database
  ports:
    - {name: play, port: 7777}
---
# Gives each pod that is ready the name NAME.servers inside the cluster, for the gateway.
apiVersion: v1
kind: Service
metadata:
  name: servers
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: redoubt
  ports:
    - {name: play, port: 7777}
