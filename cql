#!/usr/bin/env bash
# Runs the cql command from this source tree, building it first if a source has changed.
set -euo pipefail

self=${BASH_SOURCE[0]}
while [[ -L $self ]]; do
  link=$(readlink -- "$self")
  [[ $link == /* ]] && self=$link || self=$(dirname -- "$self")/$link
done
root=$(CDPATH='' cd -P -- "$(dirname -- "$self")" && pwd)
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
# The command runs from a copy of the jars, which a later Maven build leaves alone.
launch=$root/target/launch
lock=$root/target/launch.lock

fail() {
  echo "cql: $1" >&2
  exit 1
}

is_current() {
  [[ -e $launch/built ]] && [[ -z $(cd "$root" && find pom.xml grammar runtime compiler connectors metrics testing server cli \
    -name target -prune -o \( -name pom.xml -o -path '*/src/main/*' \) -newer "$launch/built" -print) ]]
}

# The lock is a link to its owner's process id, so one that a killed build left can be cleared.
take_lock() {
  mkdir -p "$root/target"
  [[ -w $root/target ]] || fail "cannot build: $root/target is not writable"
  until ln -s $$ "$lock" 2>/dev/null; do
    owner=$(readlink "$lock") || continue
    kill -0 "$owner" 2>/dev/null || [[ $(readlink "$lock") != "$owner" ]] || rm -f "$lock"
    sleep 0.2
  done
  trap 'rm -f "$lock"' EXIT
}

build() {
  command -v mvn >/dev/null || fail "building needs Maven, and mvn is not on the PATH"
  echo "cql: building; later runs start at once"
  rm -f "$launch/built"
  touch "$root/target/launch.started"
  cd "$root"
  mvn --batch-mode --quiet -Dquick -DskipTests --projects cli --also-make package ||
    fail "the build failed"
  rm -rf "$launch"
  mkdir "$launch"
  cp -R cli/target/cql.jar cli/target/lib "$launch"
  # A first run records the classes that a run loads. Without that archive, starting is only slower.
  # Unlike -XX:ArchiveClassesAtExit, this way also takes libraries that were built for an old Java.
  {
    "$java" -XX:DumpLoadedClassList="$launch/classes" -jar "$launch/cql.jar" \
      run cql-examples/disk-monitor.cql --output disks="$launch/disks.csv" \
      --input trades=cql-examples/data/trades.csv \
      -e 'SELECT symbol, COUNT(*), AVG(price), MAX(price) FROM trades [TUMBLE 1 HOUR] GROUP BY symbol' &&
      "$java" -Xshare:dump -XX:SharedClassListFile="$launch/classes" \
        -XX:SharedArchiveFile="$launch/classes.jsa" -cp "$launch/cql.jar"
  } >/dev/null 2>&1 || true
  mv "$root/target/launch.started" "$launch/built"
}

command -v "$java" >/dev/null || fail "needs Java 25 or later, and $java was not found"
is_current || (
  take_lock
  is_current || build
) >&2 </dev/null

# A job jar takes copies of jars that the command itself never loads.
[[ ${1:-} != compile || "$* " != *--target[\ =][Ff]link\ * ]] || "$root/flink/build"

# In the C locale, Java cannot read arguments or open files that are not named in ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
[[ -t 1 ]] && terminal=true || terminal=false
# The next command in a pipeline may have the terminal, so no progress is drawn there.
[[ -t 2 && ! -p /dev/stdout ]] && progress=true || progress=false
lines=0
if [[ ($terminal == true || $progress == true) && ${TERM:-dumb} != dumb ]]; then
  read -r lines _ < <(stty size 2>/dev/null </dev/tty) || true
fi
read -r -a options <<<"${CQL_JAVA_OPTS:--XX:+UseSerialGC}"
# Higher thresholds keep the optimising JIT compiler from code that runs only while starting.
exec "$java" -XX:SharedArchiveFile="$launch/classes.jsa" -Xlog:disable \
  -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000 \
  -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000 "${options[@]}" \
  -Dcql.terminal=$terminal -Dcql.progress=$progress -Dcql.lines="$lines" \
  -Dcql.flink.libraries="$root/target/launch-flink/job" -jar "$launch/cql.jar" "$@"
