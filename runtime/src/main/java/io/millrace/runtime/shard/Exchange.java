package io.millrace.runtime.shard;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One sender's way to the shards that read it. */
final class Exchange {
  /** A parcel that has grown past so many rows is not kept. */
  private static final int MAX_SPARE_ROWS = 1 << 16;

  /** What it sent in one round. */
  final class Shipment {
    private final Parcel sent = parcel;
    private final int[] firsts = sent.route(router, receivers);
    private final @Nullable Overflow[] rest = overflows;

    /** Adds that receiver's lane, if it has rows. */
    void addLane(int receiver, List<Lane> lanes) {
      if (firsts[receiver] != Parcel.END || rest[receiver] != null) {
        lanes.add(new Lane(input, sent, firsts[receiver], rest[receiver]));
      }
    }

    /** Told when all its lanes are read. */
    void recycle() {
      if (sent.capacity() <= MAX_SPARE_ROWS) {
        sent.clear();
        spares.add(sent);
      }
    }
  }

  private final int input;
  private final Shape shape;
  private final Router router;
  private final int receivers;
  private final int maxRows;

  /** Unlike new ones, they are in a cache. */
  private final Queue<Parcel> spares = new ConcurrentLinkedQueue<>();

  private Parcel parcel;
  private @Nullable Overflow[] overflows;

  /** Takes the bytes that the rows of one round may have in memory. */
  Exchange(int input, Shape shape, Router router, int receivers, long budget) {
    this.input = input;
    this.shape = shape;
    this.router = router;
    this.receivers = receivers;
    int rowBytes = Math.toIntExact(shape.estimatedBytes() + Parcel.TAG_BYTES);
    maxRows = Math.clamp(budget / rowBytes, 1, Integer.MAX_VALUE / rowBytes);
    parcel = new Parcel(shape);
    overflows = new Overflow[receivers];
  }

  void send(long time, long order, int sign, Rows rows, int slot) {
    if (parcel.size < parcel.capacity() || grow()) {
      parcel.add(time, order, sign, rows, slot);
    } else {
      overflowFor(rows, slot).add(time, order, sign, rows, slot);
    }
  }

  /** As {@link #send} for the first so many rows, with orders that rise from that one. */
  void sendAll(Rows rows, long[] times, int count, long firstOrder) {
    if (parcel.size + count <= parcel.capacity()) {
      parcel.addAll(rows, times, count, firstOrder);
    } else {
      for (int slot = 0; slot < count; slot++) {
        send(times[slot], firstOrder + slot, 1, rows, slot);
      }
    }
  }

  private boolean grow() {
    if (parcel.size == maxRows) {
      return false;
    }
    parcel.resize(Math.clamp(2L * parcel.size, 1, maxRows));
    return true;
  }

  private Overflow overflowFor(Rows rows, int slot) {
    int receiver = Router.shardOf(router.hash(rows, slot), receivers);
    Overflow overflow = overflows[receiver];
    overflows[receiver] = overflow = overflow == null ? new Overflow(shape) : overflow;
    return overflow;
  }

  /** Ends the round. */
  Shipment close() {
    Shipment shipment = new Shipment();
    Parcel spare = spares.poll();
    parcel = spare == null ? new Parcel(shape) : spare;
    overflows = new Overflow[receivers];
    return shipment;
  }
}
