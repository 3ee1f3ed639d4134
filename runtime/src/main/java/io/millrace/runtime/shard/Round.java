package io.millrace.runtime.shard;

import io.millrace.api.Ending;
import io.millrace.runtime.operator.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Some rows and a move of time, on their way through all the pieces of a query. */
final class Round {
  /** So many rows keep a thread busy for far longer than it takes to wake one. */
  static final int ROWS_PER_SHARD = 2048;

  /**
   * What one shard made of a round.
   *
   * @param lanes for each shard that reads it
   * @param bytes those of its state afterwards
   */
  record Yield(
      List<@Nullable Lane> lanes, List<Failures.Failure> failures, long deadline, long bytes) {}

  /** By piece, then by stream, then by shard. */
  private final List<List<List<@Nullable Lane>>> streams = new ArrayList<>();

  /** By piece and shard. Each is set by its own thread, before those that read it start. */
  final Yield[][] yields;

  final long watermark;

  /** Null unless the input ends at the watermark. */
  final @Nullable Ending ending;

  /** Whether the first phases of aggregates are to hand on all that they have. */
  final boolean flushes;

  CompletableFuture<?> done = CompletableFuture.completedFuture(this);

  Round(int pieces, int shards, long watermark, @Nullable Ending ending, boolean flushes) {
    this.watermark = watermark;
    this.ending = ending;
    this.flushes = flushes;
    yields = new Yield[pieces][shards];
    for (int i = 0; i < pieces; i++) {
      streams.add(new ArrayList<>());
    }
  }

  /** Takes the rows of a stream, for each shard of a piece. */
  void add(int piece, List<@Nullable Lane> lanes) {
    streams.get(piece).add(lanes);
  }

  /** Adds the lanes that the streams have for a shard. */
  void fromStreams(int piece, int shard, List<Lane> found) {
    streams.get(piece).forEach(lanes -> addIfAny(lanes.get(shard), found));
  }

  /** Adds the lanes that the shards of a piece have for one of their readers. */
  void fromPiece(int producer, int shard, List<Lane> found) {
    for (Yield yield : yields[producer]) {
      addIfAny(yield.lanes.get(shard), found);
    }
  }

  private static void addIfAny(@Nullable Lane lane, List<Lane> found) {
    if (lane != null) {
      found.add(lane);
    }
  }
}
