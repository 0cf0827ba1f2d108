# Finds a relay with room, and fills a busy one before it starts on an idle one. The relay keeps the count itself.
#   kubectl create -f allocation.yaml -o jsonpath='{.status.metadata.annotations.agones\.dev/sdk-address}'
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - gameServerState: Allocated
      matchLabels: { agones.dev/fleet: intercut, agones.dev/sdk-draining: "false" }
      counters:
        matches: { minAvailable: 1 }
    - gameServerState: Ready
      matchLabels: { agones.dev/fleet: intercut, agones.dev/sdk-draining: "false" }
