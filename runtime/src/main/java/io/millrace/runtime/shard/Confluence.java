package io.millrace.runtime.shard;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges lanes by time, then by order, then by their places in a list: O(log lanes) a row. */
final class Confluence {
  /** A binary heap of the lanes that have rows left. */
  private final Lane[] heap;

  private int size;
  private boolean hasBegun;

  Confluence(List<Lane> lanes) {
    heap = new Lane[lanes.size()];
    for (Lane lane : lanes) {
      if (lane.next()) {
        lane.rank = size;
        heap[size++] = lane;
      }
    }
    for (int place = size / 2 - 1; place >= 0; place--) {
      sink(place);
    }
  }

  /** The lane that is at the next row, or null if all are read. */
  @Nullable Lane next() {
    if (hasBegun && !heap[0].next()) {
      heap[0] = heap[--size];
    }
    hasBegun = size > 0;
    sink(0);
    return hasBegun ? heap[0] : null;
  }

  private void sink(int from) {
    for (int place = from, child; (child = 2 * place + 1) < size; place = child) {
      if (child + 1 < size && comesBefore(heap[child + 1], heap[child])) {
        child++;
      }
      Lane lane = heap[place];
      if (comesBefore(lane, heap[child])) {
        return;
      }
      heap[place] = heap[child];
      heap[child] = lane;
    }
  }

  private static boolean comesBefore(Lane lane, Lane other) {
    if (lane.time != other.time) {
      return lane.time < other.time;
    }
    return lane.order == other.order ? lane.rank < other.rank : lane.order < other.order;
  }
}
