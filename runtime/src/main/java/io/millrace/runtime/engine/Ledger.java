package io.millrace.runtime.engine;

import io.millrace.api.Account;
import io.millrace.api.Rejection;
import io.millrace.api.Rejection.Reason;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.operator.Failures.Place;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Counts what becomes of one stream's rows, and names those that are rejected. */
final class Ledger {
  /** What messages call the origin of the rows. */
  String source;

  final Parts parts = new Parts();

  long read;
  long adjusted;

  private final StreamDefinition definition;
  private final Layout intake;
  private long malformed;
  private long late;
  private long ahead;
  private long dropped;
  private long restored;

  Ledger(StreamDefinition definition, Layout intake) {
    this.definition = definition;
    this.intake = intake;
    source = definition.name();
  }

  /** Counts the row as read, too. */
  Rejection malformed(long position, String detail, String raw) {
    read++;
    malformed++;
    return new Rejection(
        sourceOf(position), Parts.lineOf(position), null, Reason.MALFORMED, detail, raw, false);
  }

  Rejection late(String detail, boolean isDropped, Rows rows, int slot) {
    if (isDropped) {
      dropped++;
    } else {
      late++;
    }
    return rejection(Reason.LATE, detail, isDropped, placeOf(intake, rows, slot));
  }

  Rejection ahead(String detail, Rows rows, int slot) {
    ahead++;
    return rejection(Reason.AHEAD, detail, false, placeOf(intake, rows, slot));
  }

  private Rejection rejection(Reason reason, String detail, boolean isDropped, Place place) {
    return new Rejection(
        place.source(), place.position(), null, reason, detail, place.raw(), isDropped);
  }

  String sourceOf(Rows rows, int slot) {
    return sourceOf(intake.cell(intake.cells().size() - 1).word(rows, slot));
  }

  String sourceOf(long position) {
    return parts.nameOf(position, source);
  }

  /** The position is the layout's last column. */
  Place placeOf(Layout layout, Rows rows, int slot) {
    long position = layout.cell(layout.cells().size() - 1).word(rows, slot);
    return new Place(
        sourceOf(position),
        Parts.lineOf(position),
        ResultRow.describe(sentCells(layout), rows, slot));
  }

  /** All but the position, and a time that the engine works out. */
  List<Cell> sentCells(Layout layout) {
    int last = layout.cells().size() - 1;
    int hidden =
        definition.timeExpression() == null
            ? -1
            : layout.indexOf(definition.columns().get(definition.timeColumn()).name());
    return IntStream.range(0, last).filter(i -> i != hidden).mapToObj(layout::cell).toList();
  }

  /** Counts another's rows as its own. */
  void add(Ledger other) {
    read += other.read;
    malformed += other.malformed;
    late += other.late;
    ahead += other.ahead;
    dropped += other.dropped;
    adjusted += other.adjusted;
  }

  Account.StreamCounts counts() {
    long used = read - malformed - late - ahead - dropped;
    return new Account.StreamCounts(
        definition.name(), used, malformed, late, ahead, dropped, adjusted);
  }

  void save(StateOutput out) throws IOException {
    for (long count : new long[] {read, malformed, late, ahead, dropped, adjusted}) {
      out.writeLong(count);
    }
    out.writeInt(parts.names().size());
    for (String part : parts.names()) {
      out.writeText(part);
    }
  }

  void restore(StateInput in) throws IOException {
    read = in.readLong();
    malformed = in.readLong();
    late = in.readLong();
    ahead = in.readLong();
    dropped = in.readLong();
    adjusted = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      parts.add(in.readText());
    }
    restored = read;
  }

  /** For what moves a stream on with no row being read: its sorted rows, and its end. */
  void noteNews() {
    restored = -1;
  }

  /** Whether its queries have been given anything since it was made or restored. */
  boolean hasNews() {
    return read > restored;
  }
}
