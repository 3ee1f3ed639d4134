package io.millrace.runtime.state;

import java.util.Arrays;

/** A few ints for each slot, side by side so that they share a cache line. At first 0. */
final class IntRecords {
  private final int width;
  private int[] values = {};

  IntRecords(int width) {
    this.width = width;
  }

  void resize(int capacity) {
    values = Arrays.copyOf(values, Math.multiplyExact(capacity, width));
  }

  int get(int slot, int field) {
    return values[slot * width + field];
  }

  void set(int slot, int field, int value) {
    values[slot * width + field] = value;
  }
}
