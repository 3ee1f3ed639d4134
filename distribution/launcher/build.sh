# shellcheck shell=bash
# Builds a module of the source tree in $root when one of its sources has changed. Needs launch.sh.

# Commands run from copies of the jars, which a later Maven build leaves alone.
built=$root/target/launch

# build MODULE: brings the jars in $built/MODULE/lib up to date.
build() {
  is_current "$1" || (
    take_lock
    is_current "$1" || rebuild "$1"
  ) >&2 </dev/null
}

is_current() {
  local stamp=$built/$1/stamp
  [[ -e $stamp ]] && [[ -z $(cd "$root" && find pom.xml grammar runtime compiler connectors metrics testing server cli "$1" \
    -name target -prune -o \( -name pom.xml -o -path '*/src/main/*' \) -newer "$stamp" -print) ]]
}

# The lock is a link to its owner's process id, so one that a killed build left can be cleared.
take_lock() {
  local owner
  mkdir -p "$built" 2>/dev/null && [[ -w $built ]] || fail "cannot build: $built is not writable"
  until ln -s $$ "$built/lock" 2>/dev/null; do
    owner=$(readlink "$built/lock") || continue
    kill -0 "$owner" 2>/dev/null || [[ $(readlink "$built/lock") != "$owner" ]] || rm -f "$built/lock"
    sleep 0.2
  done
  trap 'rm -f "$built/lock"' EXIT
}

rebuild() {
  require_java
  command -v mvn >/dev/null || fail "building needs Maven, and mvn is not on the PATH"
  echo "cql: building $1; later runs start at once"
  rm -f "$built/$1/stamp"
  touch "$built/started"
  cd "$root"
  mvn --batch-mode --quiet -Dquick -Dlauncher -Dmaven.test.skip --projects "$1" --also-make package ||
    fail "the build failed"
  rm -rf "${built:?}/$1"
  mkdir "$built/$1"
  cp -R "$1/target/lib" "$built/$1"
  mv "$built/started" "$built/$1/stamp"
}
