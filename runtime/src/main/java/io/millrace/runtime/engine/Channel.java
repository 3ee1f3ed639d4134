package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.Account;
import io.millrace.api.Rejection;
import io.millrace.api.Type;
import io.millrace.runtime.mapping.CountedTime;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.Kind;
import io.millrace.runtime.program.StreamDefinition.Timing;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A stream, a relation or a table on an engine. It gives each row its time, deals with disorder
 * once for all its queries, and counts what becomes of the rows.
 */
final class Channel {
  private static final long TICKS_PER_DAY = TimeUnit.DAYS.toNanos(1);

  final StreamDefinition definition;

  /** How rows are handed in. The position is the last column. */
  final Layout intake;

  final Readers readers = new Readers();

  /** What messages call the origin of its rows. */
  String source;

  /** For a time that Java sends as a count; 0 if it does not. */
  long ticksPerUnit;

  private final Services services;
  private final Cell position;
  private final @Nullable Cell timeCell;
  private final boolean timeIsDate;
  private final long lateness;
  private final Reorder reorder;
  private final Reorder.Target inOrder = this::deliver;
  private final @Nullable RelationStore store;
  private final RelationStore.Target changes = this::change;

  private long watermark = Ticks.DAWN;
  private long greatest = Ticks.DAWN;

  /** The time of the last row that was handed on in order. */
  private long current = Ticks.DAWN;

  private boolean loading;
  private boolean ended;
  private long read;
  private long malformed;
  private long late;

  Channel(StreamDefinition definition, Services services) {
    this.definition = definition;
    this.services = services;
    source = definition.name();
    Memory memory = services.newMemory();
    store = definition.kind() == Kind.STREAM ? null : new RelationStore(definition, memory);
    intake = store == null ? definition.layout() : RelationStore.intakeOf(definition);
    position = intake.cell(intake.cells().size() - 1);
    timeCell = definition.timing() == Timing.EVENT ? intake.cell(definition.timeColumn()) : null;
    timeIsDate = timeCell != null && timeCell.column().type().equals(Type.DATE);
    lateness = requireNonNullElse(definition.lateness(), 0L);
    reorder = new Reorder(intake.shape(), memory);
  }

  /** The columns that a sender fills. */
  List<Cell> cells() {
    return intake.cells().subList(0, intake.cells().size() - 1);
  }

  /** Its cells for what a program declared; throws DeploymentException if it has no such cells. */
  List<Cell> cellsFor(StreamDefinition declared) {
    return Declarations.match(declared, definition);
  }

  @Nullable CountedTime countedTime() {
    return timeCell == null || ticksPerUnit == 0 ? null : new CountedTime(timeCell, ticksPerUnit);
  }

  boolean hasEventTime() {
    return timeCell != null;
  }

  boolean hasEnded() {
    return ended;
  }

  long watermark() {
    return watermark;
  }

  long greatest() {
    return greatest;
  }

  /** Whether a row that is out of order can do harm. */
  boolean needsOrder() {
    return store != null || readers.needOrder();
  }

  long nextPosition() {
    return read + 1;
  }

  void setPosition(Rows rows, int slot, long line) {
    position.setWord(rows, slot, line);
  }

  /** Fails on a row that is malformed in a way that its layout allows. Any thread may call it. */
  void check(Rows rows, int slot) {
    if (store != null) {
      store.check(rows, slot);
    }
    if (timeIsDate) {
      timeOf(rows, slot);
    }
  }

  long timeOf(Rows rows, int slot) {
    long word = requireNonNull(timeCell).word(rows, slot);
    return timeIsDate ? Ticks.ofCount(word, TICKS_PER_DAY) : word;
  }

  /** Takes a checked row. Returns its rejection if it is late. */
  @Nullable Rejection offer(Rows rows, int slot) {
    if (timeCell == null) {
      read++;
      current = loading ? current : services.clock().stamp();
      readers.pushUnordered(current, rows, slot);
      deliver(current, rows, slot);
      settle();
      return null;
    }
    long time = timeOf(rows, slot);
    readers.pushUnordered(time, rows, slot);
    return offerInOrder(time, rows, slot);
  }

  /** As {@link #offer}, for the queries that need order alone. */
  @Nullable Rejection offerInOrder(long time, Rows rows, int slot) {
    read++;
    if (time < watermark && needsOrder()) {
      return late(time, rows, slot);
    }
    if (lateness == 0) {
      if (time > greatest) {
        greatest = time;
        watermark = Math.max(watermark, time);
      }
      deliver(time, rows, slot);
    } else {
      reorder.add(time, rows, slot);
      greatest = Math.max(greatest, time);
      advance(Ticks.minus(time, lateness));
    }
    return null;
  }

  void advance(long promised) {
    watermark = Math.max(watermark, promised);
    reorder.release(watermark, inOrder);
    readers.advance(watermark);
  }

  private void deliver(long time, Rows rows, int slot) {
    current = time;
    if (store == null) {
      readers.pushOrdered(time, 1, rows, slot);
    } else {
      store.apply(rows, slot, changes);
    }
  }

  private void change(int sign, Rows rows, int slot) {
    readers.pushOrdered(current, sign, rows, slot);
  }

  /** Until {@link #finishLoad}, the rows of a table share one instant. */
  void beginLoad() {
    loading = true;
    current = services.clock().stamp();
    if (definition.kind() == Kind.TABLE) {
      requireNonNull(store).clear(changes);
    }
  }

  void finishLoad() {
    loading = false;
    settle();
  }

  private void settle() {
    if (!loading) {
      readers.advance(services.clock().watermark());
    }
  }

  /** A new query starts with the present rows of a relation. */
  void introduce(Port port) {
    if (store != null) {
      long time = timeCell == null ? services.clock().stamp() : watermark;
      store.replay((sign, rows, slot) -> port.push(time, sign, rows, slot));
    }
    port.query.advance(port, timeCell == null ? services.clock().watermark() : watermark);
  }

  /** No more rows will come. The queries are yet to be told how far time runs. */
  void end() {
    if (timeCell != null) {
      advance(greatest);
    }
    ended = true;
    readers.ended();
  }

  /** Takes no more rows, and reports nothing more. */
  void abandon() {
    ended = true;
  }

  Rejection malformed(long line, String detail, String raw) {
    read++;
    malformed++;
    return new Rejection(source, line, null, Rejection.Reason.MALFORMED, detail, raw);
  }

  private Rejection late(long time, Rows rows, int slot) {
    late++;
    Failures.Place place = placeOf(intake, rows, slot);
    String detail =
        "the row is late: its time, %s, is before the watermark, %s"
            .formatted(Ticks.toInstant(time), Ticks.toInstant(watermark));
    return new Rejection(
        source, place.position(), null, Rejection.Reason.LATE, detail, place.raw());
  }

  Failures.Place placeOf(Layout layout, Rows rows, int slot) {
    int last = layout.cells().size() - 1;
    String raw = ResultRow.describe(layout.cells().subList(0, last), rows, slot);
    return new Failures.Place(source, layout.cell(last).word(rows, slot), raw);
  }

  Account.StreamCounts counts() {
    return new Account.StreamCounts(definition.name(), read - malformed - late, malformed, late);
  }

  void save(DataOutput out) throws IOException {
    for (long number : new long[] {watermark, greatest, read, malformed, late}) {
      out.writeLong(number);
    }
    reorder.save(out);
    if (store != null) {
      store.save(out);
    }
  }

  void restore(DataInput in) throws IOException {
    watermark = in.readLong();
    greatest = in.readLong();
    read = in.readLong();
    malformed = in.readLong();
    late = in.readLong();
    reorder.restore(in);
    if (store != null) {
      store.restore(in);
    }
  }
}
