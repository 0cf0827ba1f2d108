# Takes a place on a relay that has room, and fills a busy one before it starts on an idle one. allocate.sh creates it
# twice, the second time with the first relay's node in place of NO-NODE.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - gameServerState: Allocated
      matchLabels: { agones.dev/fleet: intercut, agones.dev/sdk-draining: "false" }
      matchExpressions:
        - { key: agones.dev/sdk-node, operator: NotIn, values: ["NO-NODE"] }
      counters:
        matches: { minAvailable: 1 }
    - gameServerState: Ready
      matchLabels: { agones.dev/fleet: intercut, agones.dev/sdk-draining: "false" }
      matchExpressions:
        - { key: agones.dev/sdk-node, operator: NotIn, values: ["NO-NODE"] }
      counters:
        matches: { minAvailable: 1 }
  # The place is taken at once, so that allocations which come together cannot all see it as free.
  counters:
    matches: { action: Increment, amount: 1 }
