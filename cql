#!/usr/bin/env bash
# Runs the cql command from this source tree, building it first if a source has changed.
set -euo pipefail
self=$(readlink -f -- "${BASH_SOURCE[0]}")
root=${self%/*}
source "$root/distribution/launcher/launch.sh"
source "$root/distribution/launcher/build.sh"

build cli
# A job jar takes copies of jars that the command itself never loads.
[[ ${1:-} != compile || "$* " != *--target[\ =][Ff]link\ * ]] || build flink
launch "$built/cli" -Dcql.flink.libraries="$built/flink/lib/job" -jar "$built/cli/lib/cql.jar" -- "$@"
