package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Market;

/** Numbers symbols densely. The table is sparse, since each collision is a mispredicted branch. */
final class Symbols {
  private static final int BITS = 15;

  private final String[] keys = new String[1 << BITS];
  private final int[] slots = new int[1 << BITS];
  private final String[] names = new String[Market.SYMBOLS];
  private int size;

  int slot(String symbol) {
    int i = Hashing.bucket(symbol.hashCode(), BITS);
    for (; keys[i] != null; i = (i + 1) & (keys.length - 1)) {
      if (keys[i].equals(symbol)) {
        return slots[i];
      }
    }
    keys[i] = symbol;
    slots[i] = size;
    names[size] = symbol;
    return size++;
  }

  String name(int slot) {
    return names[slot];
  }

  int size() {
    return size;
  }
}
