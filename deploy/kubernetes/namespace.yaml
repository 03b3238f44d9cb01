# Agones must list it in `gameservers.namespaces`.
apiVersion: v1
kind: Namespace
metadata:
  name: redoubt
