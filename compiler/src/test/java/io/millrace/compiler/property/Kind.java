package io.millrace.compiler.property;

/** The types that random queries tell apart. */
enum Kind {
  INTEGER("INT"),
  /** A DOUBLE with so few bits that its sums are exact in any order. */
  REAL("DOUBLE"),
  TEXT("VARCHAR"),
  /** Any other DOUBLE. It is never summed, so results can be compared exactly. */
  RATIO("DOUBLE"),
  TRUTH("BOOLEAN");

  final String type;

  Kind(String type) {
    this.type = type;
  }
}
