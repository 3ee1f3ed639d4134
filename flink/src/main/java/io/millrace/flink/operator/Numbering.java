package io.millrace.flink.operator;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Gives each of one sender's rows its order within its instant: by sender, and then by arrival.
 * When the senders are dealt anew a producer can move to an earlier one, so the generation counts
 * first.
 */
final class Numbering {
  private static final int COUNT_BITS = 32;

  /** Flink allows no greater parallelism. */
  private static final int SENDER_BITS = 15;

  private final long first;
  private long instant;
  private long count;

  Numbering(int generation, int sender) {
    first = (((long) generation << SENDER_BITS) | sender) << COUNT_BITS;
  }

  /** Rows come in time order. */
  long next(long time) {
    if (time != instant) {
      instant = time;
      count = 0;
    }
    return first + count++;
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(instant);
    out.writeLong(count);
  }

  void restore(DataInput in) throws IOException {
    instant = in.readLong();
    count = in.readLong();
  }
}
