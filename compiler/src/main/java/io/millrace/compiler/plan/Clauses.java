package io.millrace.compiler.plan;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** The parts that operators' descriptions share. */
final class Clauses {
  private Clauses() {}

  static String list(Collection<?> items) {
    return items.stream().map(Object::toString).collect(joining(", "));
  }

  /** Nothing if there are no items. */
  static String of(String words, Collection<?> items) {
    return items.isEmpty() ? "" : " " + words + " " + list(items);
  }

  static String partition(Collection<?> keys) {
    return keys.isEmpty() ? "" : "PARTITION BY " + list(keys) + " ";
  }
}
