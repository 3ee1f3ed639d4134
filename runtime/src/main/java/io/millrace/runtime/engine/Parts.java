package io.millrace.runtime.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * The names of a source's parts, such as the files of a glob. A row's position holds the number of
 * its part, from 1, above its line; the number is 0 if the source has no parts. Shards name rows
 * from their own threads.
 */
final class Parts {
  private static final int LINE_BITS = 40;

  private final List<String> names = new ArrayList<>();

  static long position(int part, long line) {
    return ((long) part << LINE_BITS) | lineOf(line);
  }

  static int partOf(long position) {
    return (int) (position >>> LINE_BITS);
  }

  static long lineOf(long position) {
    return position & ((1L << LINE_BITS) - 1);
  }

  /** For a source that is read from its start. */
  synchronized void clear() {
    names.clear();
  }

  synchronized void add(String name) {
    names.add(name);
  }

  synchronized String nameOf(long position, String otherwise) {
    int part = partOf(position);
    return part == 0 || part > names.size() ? otherwise : names.get(part - 1);
  }

  List<String> names() {
    return names;
  }
}
