package io.millrace.runtime.shard;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sender's way to the shards that read it. Each round has new lanes: storing a reference in a
 * young array is cheap, and no other thread has them in its cache.
 */
final class Exchange {
  private final int input;
  private final Shape shape;

  /** Null if there is one receiver. */
  private final @Nullable Router router;

  private final int maxRows;

  /** For each receiver, a little more than it got in the last round. */
  private final int[] capacities;

  private @Nullable Lane[] lanes;

  /** Takes the bytes that the rows of one round may have in memory. */
  Exchange(int input, Shape shape, @Nullable Router router, int receivers, long budget) {
    this.input = input;
    this.shape = shape;
    this.router = router;
    long rowBytes = shape.estimatedBytes() + Lane.TAGS * Long.BYTES;
    maxRows = Math.clamp(budget / receivers / rowBytes, 1, Integer.MAX_VALUE / (int) rowBytes);
    capacities = new int[receivers];
    lanes = new Lane[receivers];
  }

  void send(long time, long order, int sign, Rows rows, int slot) {
    int receiver = router == null ? 0 : Router.shardOf(router.hash(rows, slot), lanes.length);
    Lane lane = lanes[receiver];
    (lane == null ? open(receiver) : lane).add(time, order, sign, rows, slot);
  }

  private Lane open(int receiver) {
    Lane lane = new Lane(input, shape, Math.clamp(capacities[receiver], 1, maxRows), maxRows);
    lanes[receiver] = lane;
    return lane;
  }

  /** Ends the round. Gives the lane of each receiver, or null if it has no rows. */
  List<@Nullable Lane> close() {
    @Nullable Lane[] sent = lanes;
    for (int i = 0; i < sent.length; i++) {
      Lane lane = sent[i];
      capacities[i] =
          lane == null ? 0 : Math.min(lane.size() + lane.size() / 8, 4 * Round.ROWS_PER_SHARD);
    }
    lanes = new Lane[sent.length];
    return Arrays.asList(sent);
  }
}
