package io.millrace.runtime.engine;

import io.millrace.api.Rejection;
import io.millrace.runtime.row.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Feeds rejected_rows, of which each deployment that reads it has its own. A rejection is made
 * while some query is half way through a row, so it waits here until that is done.
 */
final class RejectedRows {
  private final Gate gate;
  private final List<Channel> channels = new ArrayList<>();
  private final ArrayDeque<Rejection> queued = new ArrayDeque<>();

  RejectedRows(Gate gate) {
    this.gate = gate;
  }

  void add(Channel channel) {
    channels.add(channel);
  }

  void remove(Channel channel) {
    channels.remove(channel);
  }

  void offer(Rejection rejection) {
    if (!channels.isEmpty()) {
      if (queued.isEmpty()) {
        gate.defer(this::flush);
      }
      queued.add(rejection);
    }
  }

  /** No query may be at work. */
  void flush() {
    for (Rejection next = queued.poll(); next != null; next = queued.poll()) {
      for (Channel channel : List.copyOf(channels)) {
        if (!channel.hasEnded()) {
          channel.offer(rowOf(next, channel), 0);
        }
      }
    }
  }

  private static Rows rowOf(Rejection rejection, Channel channel) {
    List<@Nullable Object> values =
        Arrays.asList(
            rejection.source(),
            rejection.position(),
            rejection.query(),
            rejection.reason().name().toLowerCase(Locale.ROOT),
            rejection.detail(),
            rejection.raw(),
            channel.nextPosition());
    Rows row = channel.intake.newRow();
    for (int i = 0; i < values.size(); i++) {
      channel.intake.cell(i).set(row, 0, values.get(i));
    }
    return row;
  }
}
