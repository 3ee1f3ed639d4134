package io.millrace.runtime.shard;

import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.program.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Takes one shard through the rounds, one after another, on any thread. */
final class Worker {
  final Shard shard;
  final int piece;
  final int index;

  /** The pieces that it reads. */
  final int[] producers;

  /** Its part of the newest round that went to the threads. */
  CompletableFuture<?> busy = CompletableFuture.completedFuture(this);

  private final Exchange results;
  private final List<Failures.Failure> failures = new ArrayList<>();

  /** Takes the exchange that its shard's results go to, and what makes the shard. */
  Worker(
      int piece, int index, Exchange results, Function<Consumer<Failures.Failure>, Shard> maker) {
    this.piece = piece;
    this.index = index;
    this.results = results;
    shard = maker.apply(failures::add);
    producers =
        shard.piece.inputs().stream()
            .mapToInt(Piece.Input::piece)
            .filter(place -> place >= 0)
            .toArray();
  }

  void work(Round round) {
    List<Lane> lanes = new ArrayList<>();
    round.fromStreams(piece, index, lanes);
    for (int producer : producers) {
      round.fromPiece(producer, index, lanes);
    }
    if (round.ending != null) {
      shard.stopAt(round.watermark);
    }
    push(lanes);
    if (round.ending != null) {
      shard.end(round.ending);
    } else {
      shard.advance(round.watermark);
    }
    if (round.flushes) {
      shard.state.flushPartials();
    }
    round.yields[piece][index] =
        new Round.Yield(
            results.close(), List.copyOf(failures), shard.deadline(), shard.stage.memory.bytes());
    failures.clear();
  }

  /** Rows that may come in any order go first, before another row can close their windows. */
  private void push(List<Lane> lanes) {
    List<Lane> inOrder = new ArrayList<>();
    for (Lane lane : lanes) {
      if (lanes.size() == 1 || shard.takesAhead(lane.input)) {
        pushAll(lane);
      } else {
        inOrder.add(lane);
      }
    }
    Confluence merged = new Confluence(inOrder);
    for (Lane lane = merged.next(); lane != null; lane = merged.next()) {
      pushRow(lane);
    }
  }

  private void pushAll(Lane lane) {
    while (lane.next()) {
      pushRow(lane);
    }
  }

  private void pushRow(Lane lane) {
    shard.push(lane.input, lane.time, lane.order, lane.sign, lane.rows, lane.slot);
  }
}
