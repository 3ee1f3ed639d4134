package io.millrace.runtime.function.scalar;

import io.millrace.runtime.value.ValueException;

/** The failures that several functions share. */
final class Failures {
  private Failures() {}

  static void require(boolean condition, String message) {
    if (!condition) {
      throw new ValueException(message);
    }
  }

  static ValueException overflow(String type) {
    return new ValueException("the result is outside the range of " + type);
  }

  static ValueException divisionByZero() {
    return new ValueException("division by zero");
  }
}
