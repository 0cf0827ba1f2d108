# It needs Agones with counters on, an image built from the Dockerfile, and a host key:
#   kubectl create secret generic intercut --from-literal=host-key="$(openssl rand -hex 16)"
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: intercut
spec:
  replicas: 2
  # A spare is of use only on another node.
  scheduling: Distributed
  # An update cannot remove a relay that has matches. This keeps new ones from it, and it shuts down after its last.
  allocationOverflow:
    labels:
      agones.dev/sdk-draining: "true"
  template:
    metadata:
      labels:
        # The relay changes it when it drains.
        agones.dev/sdk-draining: "false"
    spec:
      ports:
        - name: quic
          protocol: TCPUDP
          containerPort: 7420
      health:
        periodSeconds: 5
      counters:
        matches:
          count: 0
          capacity: 100
      template:
        metadata:
          labels: { app: intercut }
        spec:
          # A little more than --drain-timeout.
          terminationGracePeriodSeconds: 7260
          topologySpreadConstraints:
            - maxSkew: 1
              minDomains: 2
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: DoNotSchedule
              labelSelector:
                matchLabels: { app: intercut }
          containers:
            - name: relay
              image: intercut-relay
              args: [--agones, --max-matches, "100", --retain-days, "1"]
              env:
                - name: INTERCUT_HOST_KEY
                  valueFrom:
                    secretKeyRef: { name: intercut, key: host-key }
              resources:
                requests: { cpu: "1", memory: 512Mi }
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - name: data
              emptyDir: {}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: intercut
spec:
  fleetName: intercut
  policy:
    type: Counter
    counter:
      key: matches
      # Room on two relays, since a match takes a place on its spare too.
      bufferSize: 200
      minCapacity: 200
      maxCapacity: 10000
