apiVersion: 1

providers:
  - name: Redoubt
    folder: Redoubt
    type: file
    options:
      path: $REDOUBT_DASHBOARDS
