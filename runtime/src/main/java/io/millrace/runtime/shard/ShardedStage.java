package io.millrace.runtime.shard;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.Addend;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a query's stage, and has shards on other threads do its work. Rows are gathered
 * into rounds; while the shards work on one, the engine's thread fills the next and delivers the
 * last. All are delivered before the engine's call returns, and the saved state is that of one
 * stage.
 */
public final class ShardedStage extends Stage {
  /** So many rows keep a thread busy for far longer than it takes to hand them over. */
  private static final int ROWS_PER_SHARD = 2048;

  private static final int MAX_ROWS = 1 << 15;

  /** The rounds of a program that may be under way. With fewer, a shard would often wait. */
  private static final int MAX_UNDER_WAY = 12;

  /** Fewer rows are done sooner than a thread wakes. */
  private static final int MIN_ROWS_FOR_THREADS = 256;

  /** The way from one of the query's inputs to a piece. */
  private record Route(int piece, Exchange exchange) {}

  private final Host host;
  private final Crew crew;
  private final Route[][] routes;

  /** For each input, whether its rows come in any order. */
  private final boolean[] isAhead;

  private final int rowsOfARound;
  private final int maxUnderWay;

  private final ArrayDeque<Round> underWay = new ArrayDeque<>();
  private int rows;
  private long order;
  private boolean tookAhead;
  private boolean isDrainDue;

  public ShardedStage(Host host) {
    super(host.context());
    this.host = host;
    crew = new Crew(host);
    rowsOfARound = Math.min(ROWS_PER_SHARD * host.shards(), MAX_ROWS);
    maxUnderWay = Math.max(2, MAX_UNDER_WAY / host.program().manifest().queries().size());
    QueryDefinition query = host.query();
    List<StreamDefinition> inputs = host.program().manifest().inputsOf(query);
    routes = IntStream.range(0, inputs.size()).mapToObj(this::routesOf).toArray(Route[][]::new);
    isAhead = new boolean[inputs.size()];
    for (int i = 0; i < isAhead.length; i++) {
      isAhead[i] =
          query.delivery() == QueryDefinition.Delivery.AHEAD && !inputs.get(i).isTimeless();
    }
    drainLater();
  }

  /**
   * Divides the state of the query's own stage, which has no open failures, among new shards, in
   * O(shards · state).
   */
  public static ShardedStage inPlaceOf(Stage whole, Host host) {
    ShardedStage sharded = new ShardedStage(host);
    try {
      sharded.takeOver(whole);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sharded;
  }

  private Route[] routesOf(int input) {
    List<Route> found = new ArrayList<>();
    for (int piece = 0; piece < crew.pieces.size(); piece++) {
      List<Piece.Input> inputs = crew.pieces.get(piece).inputs();
      for (int number = 0; number < inputs.size(); number++) {
        if (crew.inputOfQuery(inputs.get(number)) == input) {
          found.add(new Route(piece, crew.exchangeTo(piece, number)));
        }
      }
    }
    return found.toArray(Route[]::new);
  }

  /** A table's change has no place among rows that are in no order, so they share no round. */
  @Override
  protected void accept(int input, Rows from, int slot, int sign) {
    if (isAhead[input] != tookAhead) {
      tookAhead = isAhead[input];
      if (rows > 0) {
        dispatch();
      }
    }
    long time = tookAhead ? rowTime : now;
    for (Route route : routes[input]) {
      route.exchange.send(time, order, sign, from, slot);
    }
    took(1);
  }

  /** As {@link #push} for the first so many rows of a stream, at far less than the cost of each. */
  public void pushAll(int input, Rows from, long[] times, int count) {
    advance(times[count - 1]);
    for (Route route : routes[input]) {
      route.exchange.sendAll(from, times, count, order);
    }
    took(count);
  }

  private void took(int count) {
    order += count;
    rows += count;
    drainLater();
    if (rows >= rowsOfARound) {
      dispatch();
    }
  }

  /** Time has passed the deadline of some shard. */
  @Override
  protected long step(long instant) {
    drainLater();
    return Ticks.NEVER;
  }

  /** In two steps, so that the last rounds of all queries start before any is waited for. */
  private void drainLater() {
    if (!isDrainDue) {
      isDrainDue = true;
      host.beforeReturn()
          .execute(() -> {
            isDrainDue = false;
            startLast(null, false);
            host.beforeReturn().execute(this::deliverAll);
          });
    }
  }

  private void dispatch() {
    Round round = closeRound(null, false);
    crew.start(round);
    underWay.add(round);
    while (underWay.size() > maxUnderWay
        || (underWay.size() > 1 && underWay.element().done.isDone())) {
      crew.deliver(underWay.remove());
    }
  }

  private Round closeRound(@Nullable Ending ending, boolean flushes) {
    List<Round.Intake> intakes = new ArrayList<>();
    for (Route[] some : routes) {
      for (Route route : some) {
        intakes.add(new Round.Intake(route.piece, route.exchange.close()));
      }
    }
    rows = 0;
    return new Round(crew.newYields(), intakes, now, ending, flushes);
  }

  private void startLast(@Nullable Ending ending, boolean flushes) {
    boolean isSmall = underWay.isEmpty() && rows < MIN_ROWS_FOR_THREADS;
    Round last = closeRound(ending, flushes);
    underWay.add(last);
    if (isSmall) {
      crew.workHere(last);
    } else {
      crew.start(last);
    }
  }

  private void deliverAll() {
    long next = Ticks.NEVER;
    while (!underWay.isEmpty()) {
      next = crew.deliver(underWay.remove());
    }
    wake(next);
  }

  @Override
  public void end(long last, Ending ending) {
    now = Math.max(last, now);
    startLast(ending, false);
    deliverAll();
  }

  @Override
  public void prepareToSave() {
    startLast(null, true);
    deliverAll();
  }

  @Override
  public void readCounts(long[] rowsOut, long[] failures) {
    for (Shard shard : crew.atRest()) {
      shard.addCounts(rowsOut, failures);
    }
  }

  @Override
  protected List<Operator> allOperators() {
    return IntStream.range(0, host.query().plan().stateful().size())
        .mapToObj(this::copiesOf)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Operator> copiesOf(int operator) {
    return crew.atRest().stream().flatMap(shard -> shard.state.copiesOf(operator)).toList();
  }

  @Override
  public void save(StateOutput out) throws IOException {
    List<Frame.Saver> clocks = new ArrayList<>();
    crew.atRest().forEach(shard -> clocks.add(shard.stage::save));
    Addend.sum(clocks).save(out);
  }

  private void takeOver(Stage whole) throws IOException {
    now = whole.now;
    for (Worker worker : crew.workers) {
      worker.shard.state.takeShare(whole, worker.index, crew.shardsOf(worker.piece));
    }
    for (int i = 0; i < host.query().plan().stateful().size(); i++) {
      memory.charge(-whole.operator(i).memory.bytes());
    }
  }
}
