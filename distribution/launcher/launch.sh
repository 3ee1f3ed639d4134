# shellcheck shell=bash
# Starts the JVM for every launcher. $root is the folder that holds cql-examples.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "cql: $1" >&2
  exit 1
}

# launch HOME JAVA_ARGUMENT... -- ARGUMENT...: becomes the command, whose jars are in HOME/lib.
launch() {
  local home=$1 program=() archive options terminal=false progress=false lines=0
  shift
  while [[ $1 != -- ]]; do
    program+=("$1")
    shift
  done
  shift

  # In the C locale, Java cannot read arguments or open files that are not named in ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  find_class_archive
  [[ ! -s $archive ]] || program=(-XX:SharedArchiveFile="$archive" "${program[@]}")

  [[ ! -t 1 ]] || terminal=true
  # The next command in a pipeline may have the terminal, so no progress is drawn there.
  [[ ! -t 2 || -p /dev/stdout ]] || progress=true
  if [[ ($terminal == true || $progress == true) && ${TERM:-dumb} != dumb ]]; then
    read -r lines _ < <(stty size 2>/dev/null </dev/tty) || true
  fi
  read -r -a options <<<"${CQL_JAVA_OPTS:--XX:+UseSerialGC}"
  # Higher thresholds keep the optimising JIT compiler from code that runs only while starting.
  exec "$java" -Xlog:disable -XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000 \
    -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000 \
    -Dcql.terminal=$terminal -Dcql.progress=$progress -Dcql.lines="$lines" "${options[@]}" "${program[@]}" "$@"
}

require_java() {
  command -v "$java" >/dev/null || fail "needs Java 25 or later, and $java was not found"
  local found
  found=$("$java" -version 2>&1) || fail "$java does not start: $found"
  [[ ! $found =~ version\ \"(([0-9]+)[^\"]*) ]] || ((BASH_REMATCH[2] >= 25)) ||
    fail "needs Java 25 or later, and $java is ${BASH_REMATCH[1]}; choose another with JAVA_HOME"
}

# Sets $archive to the file of the classes that a run loads, ready parsed, and makes it on first use.
# It is kept in $home, or else in the user's cache. Without it, starting is only slower.
find_class_archive() {
  local binary name folder
  binary=$(command -v "$java") || require_java
  # An archive fits one JDK and one set of jars in one place. Every release's files have the same
  # date, so only their contents tell them apart; cql.jar names the versions of the libraries.
  name=$({
    LC_ALL=C TZ=UTC ls -dlLn -- "$binary"
    shopt -s nullglob
    cd "$home/lib" && pwd && cat ./{,*/}{cql,millrace-}*.jar </dev/null
  } | cksum)
  name=classes-${name% *}.jsa
  for folder in "$home/cache" "${XDG_CACHE_HOME:-${HOME:-}/.cache}/millrace"; do
    archive=$folder/$name
    [[ ! -r $archive ]] || return 0
  done

  require_java
  for folder in "$home/cache" "$folder"; do
    archive=$folder/$name
    if mkdir -p "$folder" 2>/dev/null && [[ -w $folder ]]; then
      [[ ! -t 2 ]] || echo "cql: preparing for a quick start, this once" >&2
      (make_class_archive "$folder") >/dev/null 2>&1 </dev/null || (($? != 130)) || exit 130
      return
    fi
  done
}

# Unlike -XX:ArchiveClassesAtExit, a class list also takes most classes of libraries built for an old
# Java, provided that it has no @cp lines. If this fails, the archive is empty and is not tried again.
make_class_archive() {
  find "$1" -name 'classes-*' -mtime +30 -prune -exec rm -rf {} +
  work=$(mktemp -d "$archive.XXXXXX") || return
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT
  "$java" -XX:DumpLoadedClassList="$work/loaded" "${program[@]}" \
    run "$root/cql-examples/disk-monitor.cql" --output disks="$work/disks.csv" \
    --input trades="$root/cql-examples/data/trades.csv" \
    -e 'SELECT symbol, COUNT(*), AVG(price), MAX(price) FROM trades [TUMBLE 1 HOUR] GROUP BY symbol' &&
    grep -v '^@cp' "$work/loaded" >"$work/list" &&
    "$java" -Xshare:dump -XX:SharedClassListFile="$work/list" -XX:SharedArchiveFile="$work/archive" "${program[@]}" &&
    mv -f "$work/archive" "$archive" || : >>"$archive"
}
