package io.millrace.runtime.function.scalar;

import io.millrace.runtime.value.ValueException;

/** The failures that several functions share, and the limits on the size of a result. */
final class Failures {
  static final int MAX_CHARACTERS = 10_000_000;
  static final int MAX_ELEMENTS = 1_000_000;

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

  static int checkCharacters(long count) {
    if (count > MAX_CHARACTERS) {
      throw new ValueException("the result would have more than 10,000,000 characters");
    }
    return (int) count;
  }

  static int checkElements(long count) {
    if (count > MAX_ELEMENTS) {
      throw new ValueException("the result would have more than 1,000,000 elements");
    }
    return (int) count;
  }
}
