package io.millrace.connector.kafka;

import org.apache.kafka.common.TopicPartition;

/** How far one partition has been read, in offsets and in event time. */
final class Partition {
  static final long NO_STOP = Long.MAX_VALUE;

  /** A partition may run from this many rows to twice as many ahead of the slowest. */
  private static final int LEAD = 10_000;

  final TopicPartition id;
  final String name;
  final long stop;

  long next;

  private long time = Long.MIN_VALUE;
  private long lastMark = Long.MIN_VALUE;
  private long markBefore = Long.MIN_VALUE;
  private int rowsSinceMark;

  Partition(TopicPartition id, long next, long stop) {
    this.id = id;
    this.next = next;
    this.stop = stop;
    name = id.toString();
  }

  boolean isFinished() {
    return next >= stop;
  }

  long time() {
    return time;
  }

  /** Takes a number of rows that were read, and the time of the last. */
  void reach(int rows, long last) {
    time = last;
    rowsSinceMark += rows;
    if (rowsSinceMark >= LEAD) {
      rowsSinceMark = 0;
      markBefore = lastMark;
      lastMark = last;
    }
  }

  /** Whether more of its rows would only wait in memory for a partition that is at that time. */
  boolean isFarAheadOf(long slowest) {
    return Math.min(markBefore, time) > slowest;
  }
}
