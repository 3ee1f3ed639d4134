package io.millrace.runtime.function.scalar;

/** The limits on results whose size an argument controls. */
public final class Limits {
  private static final int MAX_CHARACTERS = 10_000_000;
  private static final int MAX_ELEMENTS = 1_000_000;

  private Limits() {}

  public static int checkCharacters(long count) {
    Failures.require(
        count <= MAX_CHARACTERS, "the result would have more than 10,000,000 characters");
    return (int) count;
  }

  public static int checkElements(long count) {
    Failures.require(count <= MAX_ELEMENTS, "the result would have more than 1,000,000 elements");
    return (int) count;
  }
}
