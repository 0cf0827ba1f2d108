#!/bin/sh
# Places a match on a relay and its spare on another node, and prints the flags for its host:
#   intercut host MAP $(./allocate.sh) --host-key KEY
set -eu

# Prints the address and the node of a relay that is not on the node $1.
allocate() {
  sed "s/NO-NODE/$1/" "$(dirname "$0")/allocation.yaml" | kubectl create -f - -o \
    jsonpath='{.status.metadata.annotations.agones\.dev/sdk-address} {.status.metadata.labels.agones\.dev/sdk-node}'
}

relay=$(allocate NO-NODE)
[ -n "${relay% *}" ] || { echo "no relay has room for a match" >&2 && exit 1; }
spare=$(allocate "${relay#* }")
[ -n "${spare% *}" ] || { echo "no relay on another node has room to be the spare" >&2 && exit 1; }
echo "--relay ${relay% *} --spare ${spare% *}"
