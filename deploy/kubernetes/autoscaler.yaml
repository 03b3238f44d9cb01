# Keeps rooms free for the matches that will be ordered while another pod, or node, starts.
# It counts the servers that can go in the Fleet's order, so the Fleet must sort the emptiest first.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: redoubt
spec:
  fleetName: redoubt
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 100
      minCapacity: 200  # Agones refuses less than bufferSize
      maxCapacity: 2000
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
