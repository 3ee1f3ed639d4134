package io.millrace.runtime.shard;

import io.millrace.api.Ending;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Inbox;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One piece at work on some of its keys. It is to be given its rows by time, and within an instant
 * by their order: a number that rises from row to row of a stream. A result has the order of the
 * row that caused it, so the results of all shards can be put back as one stage would give them.
 */
public final class Shard {
  /** The order of the results that the close of an instant gives. */
  public static final long CLOSING = Long.MAX_VALUE;

  /** Takes a row that is valid only during the call. The sign 0 marks a stir, which is blank. */
  public interface Outlet {
    void accept(long time, long order, int sign, Rows rows, int slot);
  }

  /** Names a row of one of the piece's streams, for the report of a failure. */
  public interface Places {
    Failures.@Nullable Place of(int input, Rows rows, int slot);
  }

  /** How the rows of an input go in. */
  private enum Way {
    IN_ORDER,
    AHEAD,
    TIMELESS,
    INBOX
  }

  public final Stage stage;
  public final ShardState state;
  final Piece piece;
  private final Way[] ways;
  private final Failures failures;
  private final Places places;
  private long order = CLOSING;
  private long last = Ticks.NEVER;

  /** Takes the values of all the query's parameters. */
  public Shard(
      CompiledProgram program,
      QueryDefinition query,
      Piece piece,
      List<Object> parameters,
      Memory memory,
      Outlet outlet,
      Consumer<Failures.Failure> reporter,
      Places places) {
    this.piece = piece;
    this.places = places;
    ways = piece.inputs().stream().map(input -> wayOf(input, piece)).toArray(Way[]::new);
    failures = new Failures(reporter);
    stage =
        program.newStage(
            query,
            piece,
            new Stage.Context(
                piece.parameters().stream().map(parameters::get).toList(),
                piece.constants(),
                memory,
                (time, sign, rows, slot) -> outlet.accept(time, order, sign, rows, slot),
                failures));
    state = new ShardState(stage, piece, query, parameters);
  }

  private static Way wayOf(Piece.Input input, Piece piece) {
    if (input.stream() == null) {
      return Way.INBOX;
    } else if (input.isTimeless()) {
      return Way.TIMELESS;
    }
    return piece.delivery() == QueryDefinition.Delivery.AHEAD ? Way.AHEAD : Way.IN_ORDER;
  }

  /** Whether the rows of that input may come in any order, so long as none is late. */
  public boolean takesAhead(int input) {
    return ways[input] == Way.AHEAD;
  }

  /** A row of a table goes into the open instant, if its time is before that. */
  public void push(int input, long time, long rowOrder, int sign, Rows rows, int slot) {
    Way way = ways[input];
    if (way == Way.INBOX) {
      receive(input, time, rowOrder, sign, rows, slot);
    } else if (way == Way.AHEAD) {
      order = rowOrder;
      stage.pushAhead(input, time, rows, slot);
    } else {
      long instant = way == Way.TIMELESS ? Math.max(time, stage.now) : time;
      advance(instant);
      order = rowOrder;
      stage.push(input, instant, sign, rows, slot);
    }
    if (failures.hasFresh()) {
      failures.blame(way == Way.INBOX ? null : places.of(input, rows, slot));
    }
  }

  private void receive(int input, long time, long rowOrder, int sign, Rows rows, int slot) {
    if (time > last) {
      inbox(input).hold(input, time, sign, rows, slot);
      return;
    }
    advance(time);
    order = rowOrder;
    stage.rowTime = time;
    if (sign == 0) {
      inbox(input).stir();
    } else {
      stage.push(input, time, sign, rows, slot);
    }
  }

  private Inbox inbox(int input) {
    return (Inbox) stage.operator(piece.inputs().get(input).inbox());
  }

  /** Gives all the results before that time. */
  public void advance(long watermark) {
    order = CLOSING;
    stage.advance(watermark);
  }

  /** Until time passes this, only a row can change anything. */
  public long deadline() {
    return stage.deadline();
  }

  /**
   * Says where the input ends, which is the same for every shard of every piece. Only after this
   * may it be given the rows that other pieces gave as they ended.
   */
  public void stopAt(long lastTime) {
    last = lastTime;
  }

  /** Adds its counts to those of the steps of the query's outline. */
  public void addCounts(long[] rowsOut, long[] failed) {
    List<Integer> steps = piece.steps();
    long[] ownRows = new long[steps.size()];
    long[] ownFailed = new long[steps.size()];
    stage.readCounts(ownRows, ownFailed);
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) >= 0) {
        rowsOut[steps.get(i)] += ownRows[i];
        failed[steps.get(i)] += ownFailed[i];
      }
    }
  }

  /** Follows {@link #stopAt}, and the last rows. */
  public void end(Ending ending) {
    order = CLOSING;
    stage.end(last, ending);
  }
}
