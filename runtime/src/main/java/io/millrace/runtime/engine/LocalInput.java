package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Input;
import io.millrace.api.Rejection;
import io.millrace.runtime.mapping.RowReader;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Copies users' objects into a stream. */
final class LocalInput<T> implements Input<T> {
  private final Channel channel;
  private final RowReader reader;
  private final Gate gate;
  private final Reporter reporter;
  private final Channel.@Nullable Inspection inspection;
  private final Rows row;

  LocalInput(Channel channel, RowReader reader, Services services) {
    this.channel = channel;
    this.reader = reader;
    gate = services.gate();
    reporter = services.reporter();
    inspection = channel.newInspection();
    row = channel.intake.newRow();
  }

  @Override
  public void send(T source) {
    requireNonNull(source, "the row is null");
    gate.enter();
    try {
      requireOpen();
      if (gate.isNested()) {
        sendLater(source);
      } else if (read(source, row)) {
        offer(row);
      }
    } finally {
      gate.exit();
    }
  }

  private void sendLater(Object source) {
    Rows copy = channel.intake.newRow();
    if (read(source, copy)) {
      gate.defer(
          () -> {
            requireOpen();
            offer(copy);
          });
    }
  }

  private boolean read(Object source, Rows into) {
    try {
      reader.read(source, into);
      if (inspection != null) {
        inspection.apply(into, 0);
      }
      return true;
    } catch (ValueException e) {
      reporter.refuse(
          channel.ledger.malformed(channel.nextPosition(), e.getMessage(), source.toString()));
      return false;
    }
  }

  private void offer(Rows rows) {
    channel.readers.requireRoom();
    channel.setPosition(rows, 0, channel.nextPosition());
    Rejection rejection = channel.offer(rows, 0);
    if (rejection != null) {
      reporter.refuse(rejection);
    }
  }

  @Override
  public void advanceTo(Instant time) {
    if (!channel.hasEventTime()) {
      throw new IllegalStateException(
          channel.definition.name() + " has no event time, so it takes no heartbeats");
    }
    gate.runInTurn(
        () -> {
          requireOpen();
          channel.timeline().heartbeat(Ticks.clamp(time));
        });
  }

  private void requireOpen() {
    if (channel.hasEnded()) {
      gate.requireOpen();
      throw new IllegalStateException(channel.definition.name() + " has ended, or was undeployed");
    }
  }
}
