package io.millrace.runtime.row;

/** The size of a row: so many 64-bit words and so many references. */
public record Shape(int words, int refs) {
  public static final Shape EMPTY = new Shape(0, 0);

  /** A reference and the short String that it usually keeps alive. */
  private static final int BYTES_PER_REF = 48;

  public long estimatedBytes() {
    return (long) words * Long.BYTES + (long) refs * BYTES_PER_REF;
  }
}
