package io.millrace.runtime.engine;

import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.program.QueryDefinition.Delivery;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import org.jspecify.annotations.Nullable;

/** One input of one query. */
final class Port {
  final RunningQuery query;
  final Channel channel;
  final Layout layout;
  final int index;
  final Delivery delivery;

  /** The queries with which it shares its rows, if there are enough of them. */
  @Nullable Crowd crowd;

  /** Where the query was compiled for other columns than the stream has. */
  private final @Nullable Reshape reshape;

  private final Rows reshaped;

  /** Throws DeploymentException if the stream is not what the query was compiled for. */
  Port(RunningQuery query, int index, Channel channel, StreamDefinition expected) {
    this.query = query;
    this.index = index;
    this.channel = channel;
    Layout actual = channel.layout;
    layout = expected.equals(channel.definition) ? actual : expected.layout();
    Delivery wanted = query.definition.delivery();
    boolean isStream = expected.kind() == StreamDefinition.Kind.STREAM;
    delivery =
        expected.isTimeless() || (wanted == Delivery.AHEAD && !isStream)
            ? Delivery.ORDERED
            : wanted;
    reshaped = layout.newRow();

    reshape =
        actual.equals(layout) ? null : new Reshape(channel.cellsFor(expected), layout.cells());
  }

  boolean takesRowsAhead() {
    return delivery == Delivery.AHEAD;
  }

  boolean needsOrder() {
    return delivery != Delivery.UNORDERED;
  }

  /** Whether the query can do without the rows that fail its guards, and without their times. */
  boolean isGuarded() {
    return index == 0
        && !query.isSharded()
        && !query.definition.guards().isEmpty()
        && (delivery == Delivery.UNORDERED
            || (delivery == Delivery.ORDERED && query.ports.size() == 1 && query.feeder() == null));
  }

  boolean isDirect() {
    return reshape == null && delivery != Delivery.AHEAD && !query.merges();
  }

  void push(long time, int sign, Rows rows, int slot) {
    if (reshape == null) {
      query.push(this, time, sign, rows, slot);
    } else {
      reshape.copy(rows, slot, reshaped, 0);
      query.push(this, time, sign, reshaped, 0);
    }
  }

  void pushAhead(long time, Rows rows, int slot) {
    if (reshape == null) {
      query.pushAhead(this, time, rows, slot);
    } else {
      reshape.copy(rows, slot, reshaped, 0);
      query.pushAhead(this, time, reshaped, 0);
    }
  }

  Failures.Place placeOf(Rows rows, int slot) {
    return channel.ledger.placeOf(layout, rows, slot);
  }
}
