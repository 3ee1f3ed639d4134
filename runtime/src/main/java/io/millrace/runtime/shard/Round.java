package io.millrace.runtime.shard;

import io.millrace.api.Ending;
import io.millrace.runtime.operator.Failures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Some rows and a move of time, on their way through all the pieces of a query. */
final class Round {
  /**
   * What one shard made of a round.
   *
   * @param bytes those of its state afterwards
   */
  record Yield(
      Exchange.Shipment results, List<Failures.Failure> failures, long deadline, long bytes) {}

  /** The rows of one of a piece's streams. */
  record Intake(int piece, Exchange.Shipment rows) {}

  private final List<Intake> intakes;

  /** By piece and shard. Each is set by its own thread, before those that read it start. */
  final Yield[][] yields;

  final long watermark;

  /** Null unless the input ends at the watermark. */
  final @Nullable Ending ending;

  /** Whether the first phases of aggregates are to hand on all that they have. */
  final boolean flushes;

  CompletableFuture<?> done = CompletableFuture.completedFuture(null);

  Round(
      Yield[][] yields,
      List<Intake> intakes,
      long watermark,
      @Nullable Ending ending,
      boolean flushes) {
    this.yields = yields;
    this.intakes = intakes;
    this.watermark = watermark;
    this.ending = ending;
    this.flushes = flushes;
  }

  /** Adds the lanes that the streams have for a shard. */
  void fromStreams(int piece, int shard, List<Lane> found) {
    for (Intake intake : intakes) {
      if (intake.piece == piece) {
        intake.rows.addLane(shard, found);
      }
    }
  }

  /** Adds the lanes that the shards of a piece have for one of their readers. */
  void fromPiece(int producer, int shard, List<Lane> found) {
    for (Yield yield : yields[producer]) {
      yield.results.addLane(shard, found);
    }
  }

  /** Told when it has been delivered. */
  void recycle() {
    intakes.forEach(intake -> intake.rows.recycle());
    for (Yield[] ofPiece : yields) {
      for (Yield yield : ofPiece) {
        yield.results.recycle();
      }
    }
  }
}
