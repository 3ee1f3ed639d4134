package io.millrace.runtime.engine;

import io.millrace.api.Input;
import io.millrace.api.Rejection;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows that Java sends go into a stream. All but a heartbeat is called inside the gate.
 */
abstract class Entrance<T> implements Input<T> {
  final Channel channel;
  final Gate gate;
  private final Reporter reporter;
  private final Channel.@Nullable Inspection inspection;

  Entrance(Channel channel, Services services) {
    this.channel = channel;
    gate = services.gate();
    reporter = services.reporter();
    inspection = channel.newInspection();
  }

  final boolean inspects() {
    return inspection != null;
  }

  /** Throws ValueException if the row is malformed. */
  final void inspect(Rows rows, int slot) {
    if (inspection != null) {
      inspection.apply(rows, slot);
    }
  }

  final void refuse(@Nullable String detail, String raw) {
    reporter.refuse(channel.ledger.malformed(channel.nextPosition(), String.valueOf(detail), raw));
  }

  final void offer(Rows rows, int slot) {
    channel.setPosition(rows, slot, channel.nextPosition());
    Rejection rejection = channel.offer(rows, slot);
    if (rejection != null) {
      reporter.refuse(rejection);
    }
  }

  /** For a row that a listener sends. */
  final void offerLater(Rows rows, int slot) {
    Rows copy = channel.intake.newRow();
    copy.copy(0, rows, slot);
    gate.defer(() -> {
      requireOpen();
      channel.readers.requireRoom();
      offer(copy, 0);
    });
  }

  @Override
  public final void advanceTo(Instant time) {
    if (!channel.hasEventTime()) {
      throw new IllegalStateException(
          channel.definition.name() + " has no event time, so it takes no heartbeats");
    }
    gate.runInTurn(() -> {
      requireOpen();
      channel.timeline().heartbeat(Ticks.clamp(time));
    });
  }

  final void requireOpen() {
    if (channel.hasEnded()) {
      gate.requireOpen();
      throw new IllegalStateException(channel.definition.name() + " has ended, or was undeployed");
    }
  }
}
