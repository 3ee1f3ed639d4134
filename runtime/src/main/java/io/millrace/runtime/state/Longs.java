package io.millrace.runtime.state;

import java.util.Arrays;

/** A long for each slot, at first 0. */
public final class Longs {
  private long[] values = {};

  Longs() {}

  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  public long get(int slot) {
    return values[slot];
  }

  public void set(int slot, long value) {
    values[slot] = value;
  }

  /** Returns the sum. */
  public long add(int slot, long more) {
    return values[slot] += more;
  }
}
