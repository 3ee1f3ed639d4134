package io.millrace.runtime.state;

import java.util.Arrays;

/** An int for each slot, at first 0. */
public final class Ints {
  private int[] values = {};

  Ints() {}

  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  public int get(int slot) {
    return values[slot];
  }

  public void set(int slot, int value) {
    values[slot] = value;
  }

  /** Returns the sum. */
  public int add(int slot, int more) {
    return values[slot] += more;
  }
}
