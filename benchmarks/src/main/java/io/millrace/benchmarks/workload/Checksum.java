package io.millrace.benchmarks.workload;

/** Folds result rows, in any order: whole numbers exactly, and doubles up to rounding. */
public final class Checksum {
  private static final double TOLERANCE = 1e-10;

  private long rows;
  private long exact;
  private double approximate;

  /** Adds a row: its key, the sum of its whole numbers, and the sum of its doubles. */
  public void add(long key, long whole, double real) {
    rows++;
    exact += key * (2 * whole + 1);
    approximate += real;
  }

  /** Adds a row whose key is a symbol. */
  public void add(String symbol, long whole, double real) {
    add(symbol.hashCode(), whole, real);
  }

  /** Moves another's rows here. Several threads may do so, each with one of its own. */
  public synchronized void takeFrom(Checksum other) {
    rows += other.rows;
    exact += other.exact;
    approximate += other.approximate;
    other.rows = 0;
    other.exact = 0;
    other.approximate = 0;
  }

  public long rows() {
    return rows;
  }

  /** Whether both have seen the same rows. */
  public boolean agreesWith(Checksum other) {
    return rows == other.rows
        && exact == other.exact
        && Math.abs(approximate - other.approximate) <= TOLERANCE * Math.abs(approximate);
  }

  /** Reads what {@link #toString()} wrote. */
  public static Checksum parse(String text) {
    String[] parts = text.split("/", 3);
    Checksum checksum = new Checksum();
    checksum.rows = Long.parseLong(parts[0]);
    checksum.exact = Long.parseUnsignedLong(parts[1], 16);
    checksum.approximate = Double.parseDouble(parts[2]);
    return checksum;
  }

  @Override
  public String toString() {
    return rows + "/" + Long.toHexString(exact) + "/" + approximate;
  }
}
