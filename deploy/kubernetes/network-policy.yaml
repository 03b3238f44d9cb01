# The ops port asks for no password, the play port believes what a proxy says of a player's address,
# and the link is not encrypted. So each has one caller. The cluster's network plugin must enforce
# policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: servers
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: redoubt
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: gateway
      ports: [{port: 7777}]
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: prometheus
      ports: [{port: 7778}]
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: redoubt
      ports: [{port: 7780}]
