package io.millrace.benchmarks.workload;

/** What the input is like. */
public enum Variant {
  /** Uniform keys, each symbol one String, no NULLs, in time order. */
  PLAIN,
  /** Each row has a symbol of its own with no cached hash, as a parser would give it. */
  FRESH,
  /** A key's frequency falls with its rank, as in Zipf's law. */
  SKEWED,
  /** A million symbols, and a million accounts. */
  MILLION,
  /** One price in ten is NULL, and so is one quantity in ten. */
  NULLS,
  /** One row in five is late by up to a second, in whole milliseconds. */
  DISORDER;

  /**
   * The others have been written for uniform keys that never run dry, in order and with no NULL.
   */
  public boolean suitsEverySide() {
    return this == PLAIN || this == FRESH;
  }
}
