package io.millrace.runtime.shard;

import io.millrace.runtime.row.Rows;
import org.jspecify.annotations.Nullable;

/** Reads the rows that one sender has for one input of one shard in a round, by time and order. */
final class Lane {
  final int input;

  /** The row that {@link #next} has moved to. */
  Rows rows;

  int slot;
  long time;
  long order;
  int sign;

  /** Its place among the lanes that it is merged with. */
  int rank;

  private final Parcel parcel;
  private final @Nullable Overflow overflow;
  private int next;

  /** Takes the slot of its first row in the parcel, and the rows that follow those. */
  Lane(int input, Parcel parcel, int first, @Nullable Overflow overflow) {
    this.input = input;
    this.parcel = parcel;
    this.overflow = overflow;
    rows = parcel.rows;
    next = first;
  }

  /** Moves to the next row, or at first to the first. False if none is left. */
  boolean next() {
    if (next == Parcel.END) {
      return overflow != null && overflow.showNextIn(this);
    }
    slot = next;
    next = parcel.links[slot];
    time = parcel.times[slot];
    order = parcel.orders[slot];
    sign = parcel.signs[slot];
    return true;
  }
}
