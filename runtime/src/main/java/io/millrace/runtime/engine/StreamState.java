package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Column;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.StoredRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Saves a stream, a relation or a table, and gives one its saved state. */
final class StreamState {
  static final String KIND = "stream";

  private static final String COUNTS = "counts";
  private static final String PRODUCERS = "producers";
  private static final String HELD = "held rows";
  private static final String PRESENT = "present rows";

  private final Channel channel;
  private final @Nullable Frame counts;
  private final @Nullable Frame producers;
  private final @Nullable Frame held;
  private final @Nullable Frame present;
  private final @Nullable String refusal;

  /** Looks at labels alone. Whatever does not fit is left out, which is what a reset does. */
  StreamState(Channel channel, @Nullable Section saved) {
    this.channel = channel;
    Frame found = saved == null ? null : saved.part(COUNTS, "");
    if (saved == null
        || found == null
        || found.label().fingerprint() != channel.definition.fingerprint().hash()) {
      counts = null;
      producers = null;
      held = null;
      present = null;
      refusal = found == null ? null : "its kind, its TIME BY or its PRIMARY KEY has changed";
      return;
    }
    counts = found;
    Frame progress = saved.part(PRODUCERS, "");
    producers =
        progress != null && progress.label().equals(producersLabel(channel)) ? progress : null;
    Frame waiting = saved.part(HELD, "");
    held = waiting != null && fits(waiting, heldRows(channel)) ? waiting : null;
    Frame rows = saved.part(PRESENT, "");
    present = rows != null && rows.fills(presentRows(channel)) ? rows : null;
    refusal =
        (waiting == null) != (held == null) || (rows == null) != (present == null)
            ? "it holds rows that lack some of its columns"
            : null;
  }

  /** Rows that were on their way when a column was added have it as NULL. */
  static boolean fits(Frame waiting, StoredRow wanted) {
    return waiting.fills(wanted) || waiting.widensTo(wanted);
  }

  static Section section(Channel channel) {
    return new Section(
        Frame.of(Label.of(KIND, channel.definition.name()), out -> {}), frames(channel));
  }

  static List<Frame> frames(Channel channel) {
    List<Frame> frames = new ArrayList<>();
    frames.add(
        Frame.of(Label.of(COUNTS, "", channel.definition.fingerprint().hash()), channel::save));
    if (channel.hasEventTime()) {
      Timeline timeline = channel.timeline();
      frames.add(Frame.of(producersLabel(channel), timeline::saveProducers));
      if (timeline.holdsRows()) {
        frames.add(Frame.of(Label.of(HELD, ""), List.of(heldRows(channel)), timeline::saveRows));
      }
    }
    RelationStore store = channel.store();
    if (store != null) {
      frames.add(Frame.of(Label.of(PRESENT, ""), List.of(presentRows(channel)), store::save));
    }
    return frames;
  }

  private static Label producersLabel(Channel channel) {
    int per = channel.definition.disorder().producerColumn();
    Column column = per < 0 ? null : channel.definition.columns().get(per);
    return Label.of(
        PRODUCERS,
        "",
        column == null
            ? 0
            : Fingerprint.of(column.name().toLowerCase(Locale.ROOT), column.type()).hash());
  }

  private static StoredRow heldRows(Channel channel) {
    return StoredRow.byName(Role.ROW, channel.intake.cells());
  }

  private static StoredRow presentRows(Channel channel) {
    return StoredRow.byName(Role.ROW, channel.definition.layout().cells());
  }

  @Nullable String refusal() {
    return refusal;
  }

  boolean continues() {
    return counts != null;
  }

  /**
   * Whether it is a relation or a table that starts without the rows that its queries have seen.
   */
  boolean isEmptied() {
    return channel.store() != null && present == null;
  }

  void load() throws IOException {
    if (counts != null) {
      channel.restore(counts.open());
    }
    if (producers != null) {
      channel.timeline().restoreProducers(producers.open());
    }
    if (held != null) {
      channel.timeline().restoreRows(held.open(List.of(heldRows(channel))));
    }
    if (present != null) {
      requireNonNull(channel.store()).restore(present.open(List.of(presentRows(channel))));
    }
  }

  /** Told when its queries have started. */
  void resume() {
    if (held != null) {
      channel.timeline().releaseIfPrompt();
    }
  }
}
