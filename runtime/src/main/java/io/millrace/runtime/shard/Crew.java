package io.millrace.runtime.shard;

import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The workers of all a query's pieces. A piece in one place works on the engine's thread, as its
 * round is delivered, so its results need not be held.
 */
final class Crew {
  /** Several rounds are under way, and each has rows on their way in and on their way out. */
  private static final int SHARE_OF_A_ROUND = 64;

  private static final long MIN_BUDGET = 1 << 20;

  final List<Piece> pieces;

  /** Those of a piece come after those of the pieces that it reads. */
  final List<Worker> workers = new ArrayList<>();

  private final Host host;
  private final Stage.Outlet outlet;
  private final List<Worker> onThreads = new ArrayList<>();
  private @Nullable Worker inOnePlace;
  private long bytes;

  Crew(Host host) {
    this.host = host;
    pieces = host.program().pieces(host.query());
    outlet = host.context().outlet();
    for (int piece = 0; piece < pieces.size(); piece++) {
      for (int index = 0; index < shardsOf(piece); index++) {
        Worker worker = hire(piece, index);
        workers.add(worker);
        if (pieces.get(piece).isInOnePlace()) {
          inOnePlace = worker;
        } else {
          onThreads.add(worker);
        }
      }
    }
  }

  int shardsOf(int piece) {
    return pieces.get(piece).isInOnePlace() ? 1 : host.shards();
  }

  /** A place for what each shard of each piece makes of a round. */
  Round.Yield[][] newYields() {
    Round.Yield[][] yields = new Round.Yield[pieces.size()][];
    Arrays.setAll(yields, piece -> new Round.Yield[shardsOf(piece)]);
    return yields;
  }

  private Worker hire(int place, int index) {
    Piece piece = pieces.get(place);
    Exchange results = exchangeFrom(place);
    Shard.Outlet way;
    if (piece.isInOnePlace()) {
      way = (time, order, sign, rows, slot) -> outlet.accept(time, sign, rows, slot);
    } else if (place == pieces.size() - 1 && host.query().isChangelog()) {
      // An instant's - rows come first, from all shards.
      way = (time, order, sign, rows, slot) -> results.send(time, sign, sign, rows, slot);
    } else {
      way = results::send;
    }
    Shard.Places places =
        (input, rows, slot) ->
            host.places().of(inputOfQuery(piece.inputs().get(input)), rows, slot);
    return new Worker(
        place,
        index,
        results,
        failures ->
            new Shard(
                host.program(),
                host.query(),
                piece,
                host.context().parameters(),
                new Memory(host.stateLimit()),
                way,
                failures,
                places));
  }

  /** The place of a stream among the query's inputs; -1 for the rows of a piece. */
  int inputOfQuery(Piece.Input input) {
    return input.stream() == null ? -1 : host.query().inputs().indexOf(input.stream());
  }

  private Exchange exchangeFrom(int producer) {
    for (int reader = producer + 1; reader < pieces.size(); reader++) {
      List<Piece.Input> inputs = pieces.get(reader).inputs();
      for (int input = 0; input < inputs.size(); input++) {
        if (inputs.get(input).piece() == producer) {
          return exchangeTo(reader, input);
        }
      }
    }
    return new Exchange(
        0, Layout.of(host.query().columns()).shape(), Router.toOnePlace(), 1, budget());
  }

  Exchange exchangeTo(int piece, int number) {
    Piece.Input input = pieces.get(piece).inputs().get(number);
    return new Exchange(
        number,
        input.layout().shape(),
        shardsOf(piece) == 1 ? Router.toOnePlace() : new Router(input),
        shardsOf(piece),
        budget());
  }

  /** For the rows of one sender in one round. */
  private long budget() {

    return Math.max(MIN_BUDGET, host.stateLimit() / SHARE_OF_A_ROUND / host.shards());
  }

  /** Each shard takes up the round when it has done the one before, and its senders this one. */
  void start(Round round) {
    for (Worker worker : onThreads) {
      CompletableFuture<?>[] awaited =
          onThreads.stream()
              .filter(other ->
                  other == worker
                      || IntStream.of(worker.producers).anyMatch(piece -> piece == other.piece))
              .map(other -> other.busy)
              .toArray(CompletableFuture<?>[]::new);
      worker.busy =
          CompletableFuture.allOf(awaited)
              .thenRunAsync(() -> worker.work(round), host.threads().get(worker.index));
    }
    round.done =
        CompletableFuture.allOf(
            onThreads.stream().map(worker -> worker.busy).toArray(CompletableFuture<?>[]::new));
  }

  /** In place of {@link #start}, if no other round is under way. */
  void workHere(Round round) {
    for (Worker worker : onThreads) {
      worker.work(round);
    }
  }

  /** Waits for the round, and gives its results and failures. Returns the next deadline. */
  long deliver(Round round) {
    await(round);
    if (inOnePlace != null) {
      inOnePlace.work(round);
    } else {
      giveResults(round);
    }
    List<Failures.Failure> failures = new ArrayList<>();
    long deadline = Ticks.NEVER;
    long total = 0;
    for (Worker worker : workers) {
      Round.Yield yield = round.yields[worker.piece][worker.index];
      failures.addAll(yield.failures());
      deadline = Math.min(deadline, yield.deadline());
      total += yield.bytes();
    }
    round.recycle();
    failures.sort(Comparator.comparingLong(Failures.Failure::time));
    failures.forEach(host.reporter());
    host.context().memory().charge(total - bytes);
    bytes = total;
    return deadline;
  }

  private static void await(Round round) {
    try {
      round.done.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void giveResults(Round round) {
    List<Lane> found = new ArrayList<>();
    round.fromPiece(pieces.size() - 1, 0, found);
    Confluence merged = new Confluence(found);
    for (Lane lane = merged.next(); lane != null; lane = merged.next()) {
      outlet.accept(lane.time, lane.sign, lane.rows, lane.slot);
    }
  }

  /** The shards, once no thread is at work on any. A failure is left for its round to throw. */
  List<Shard> atRest() {
    onThreads.forEach(worker -> worker.busy.exceptionally(failure -> null).join());
    return workers.stream().map(worker -> worker.shard).toList();
  }
}
