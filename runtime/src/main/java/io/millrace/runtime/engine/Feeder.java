package io.millrace.runtime.engine;

import io.millrace.api.Rejection;
import io.millrace.runtime.program.Derivation;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.StateLimitException;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a hidden query's rows into the stream that it derives: a retimed view, or a SHIFT. */
final class Feeder implements Results.Listener {
  final RunningQuery query;
  final Channel channel;

  private final boolean isShift;
  private final long shift;
  private final Reporter reporter;
  private final Reshape toRow;
  private final boolean hasPositions;
  private final Channel.@Nullable Inspection inspection;
  private final Rows row;

  Feeder(Derivation derivation, RunningQuery query, Channel channel, Reporter reporter) {
    this.query = query;
    this.channel = channel;
    this.reporter = reporter;
    isShift = derivation.kind() == Derivation.Kind.SHIFT;
    shift = isShift ? derivation.shift() : 0;
    List<Cell> given = query.results.layout.cells();
    toRow = new Reshape(given, channel.intake.cells());
    hasPositions = given.size() == channel.intake.cells().size();
    inspection = channel.newInspection();
    row = channel.intake.newRow();
    channel.feeder = this;
    channel.timeline().setLive(false);
    channel.timeline().silence.backlog = () -> query.inflow.comesFrom(Feeder::hasBacklog);
    query.feed(this);
  }

  private static boolean hasBacklog(Channel input) {
    return input.hasEventTime() && input.timeline().silence.backlog.getAsBoolean();
  }

  @Override
  public void accept(ResultRow result) {
    long position = channel.nextPosition();
    Rejection rejection;
    try {
      result.copyTo(toRow, row);
      if (!hasPositions) {
        channel.setPosition(row, 0, position);
      }
      if (inspection != null) {
        inspection.apply(row, 0);
      }
      rejection = channel.offer(row, 0);
    } catch (ValueException e) {
      rejection = channel.ledger.malformed(position, e.getMessage(), result.toString());
    } catch (StateLimitException e) {
      query.fail(e);
      return;
    }
    if (rejection != null) {
      reporter.reject(rejection, query.inflow.hasRejections());
    }
  }

  boolean isShift() {
    return isShift;
  }

  /** Whether it is a SHIFT of streams that are idle. */
  boolean isIdle() {
    return isShift && query.inflow.timed().stream().allMatch(Channel::isIdle);
  }

  /** Told of the query's open instant, whenever that may have moved. */
  void reached(long now) {
    if (isShift) {
      channel.timeline().promise(shifted(now, shift));
    }
  }

  /** The time on the query's side that a time of the stream comes from. */
  long unshifted(long time) {
    return shifted(time, -shift);
  }

  /** Where the clock of the stream's readers stops, given the greatest time of any input row. */
  long lastTime(long lastInput) {
    return isShift ? shifted(query.lastTime(lastInput), shift) : channel.greatest();
  }

  private static long shifted(long time, long by) {
    if (time == Ticks.DAWN) {
      return time;
    }
    return by < 0 ? Ticks.minus(time, -by) : Math.min(Ticks.plus(time, by), Ticks.NEVER - 1);
  }
}
