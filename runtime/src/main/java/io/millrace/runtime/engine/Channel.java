package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Rejection;
import io.millrace.api.Type;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.mapping.Intake;
import io.millrace.runtime.mapping.ObjectReader;
import io.millrace.runtime.mapping.RowReader;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.Kind;
import io.millrace.runtime.program.StreamDefinition.Timing;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A stream, a relation or a table on an engine. It gives each row its time, and hands it on. */
final class Channel {
  /** Completes a row, or fails if it is malformed in a way that its layout allows. */
  interface Inspection {
    void apply(Rows rows, int slot);
  }

  final StreamDefinition definition;
  final Layout layout;

  /** How rows are handed in. The position is the last column. */
  final Layout intake;

  final Ledger ledger;
  final Readers readers = new Readers();

  /** For a time that Java sends as a count; 0 if it does not. */
  long ticksPerUnit;

  /** For a view with a time of its own, or a SHIFT. */
  @Nullable Feeder feeder;

  private final Services services;
  private final Memory stored;
  private final TimeFormula.@Nullable Recipe formula;
  private final Cell position;
  private final @Nullable Cell timeCell;

  /** Where the time is a DATE, the zone in which its day starts. */
  private final @Nullable ZoneId dateZone;

  private final @Nullable Timeline timeline;
  private final @Nullable RelationStore store;
  private final Reorder.Target inOrder;
  private final RelationStore.Target changes;

  /** The time of the last change of a relation. */
  private long current = Ticks.DAWN;

  private boolean loading;
  private boolean ended;

  Channel(StreamDefinition definition, TimeFormula.@Nullable Recipe formula, Services services) {
    this(definition, formula, services, null);
  }

  /** A tap takes the rows in order, in place of any query. */
  Channel(
      StreamDefinition definition,
      TimeFormula.@Nullable Recipe formula,
      Services services,
      Stage.@Nullable Outlet tap) {
    this.definition = definition;
    this.formula = formula;
    this.services = services;
    boolean isStream = definition.kind() == Kind.STREAM;
    stored = services.newMemory();
    store = isStream ? null : new RelationStore(definition, stored);
    layout = definition.layout();
    intake = isStream ? layout : RelationStore.intakeOf(definition);
    ledger = new Ledger(definition, intake);
    position = intake.cell(intake.cells().size() - 1);
    timeCell = definition.timing() == Timing.EVENT ? intake.cell(definition.timeColumn()) : null;
    dateZone =
        timeCell != null && timeCell.column().type().equals(Type.DATE)
            ? ZoneId.of(definition.fields().get(definition.timeColumn()).zone())
            : null;
    changes =
        tap == null ? this::change : (sign, rows, slot) -> tap.accept(current, sign, rows, slot);
    inOrder =
        !isStream
            ? this::store
            : tap == null ? readers : (time, rows, slot) -> tap.accept(time, 1, rows, slot);
    timeline =
        timeCell == null
            ? null
            : new Timeline(definition, intake, readers, ledger, inOrder, services);
  }

  /** The columns that a sender fills. */
  List<Cell> cells() {
    return ledger.sentCells(intake);
  }

  /** Its cells for what a program declared; throws DeploymentException if it has no such cells. */
  List<Cell> cellsFor(StreamDefinition declared) {
    return Declarations.match(declared, definition);
  }

  Intake javaIntake() {
    return new Intake(cells(), timeCell, ticksPerUnit);
  }

  /** Throws IllegalArgumentException if the class lacks a column. */
  RowReader readerOf(Class<?> type) {
    if (Map.class.isAssignableFrom(type)) {
      return javaIntake().mapReader();
    }
    return type == Object[].class
        ? javaIntake().arrayReader()
        : ObjectReader.of(type, javaIntake(), RelationStore.OP);
  }

  boolean hasEventTime() {
    return timeline != null;
  }

  /** Only if it has event time. */
  Timeline timeline() {
    return requireNonNull(timeline);
  }

  boolean hasEnded() {
    return ended;
  }

  long watermark() {
    return timeline == null ? Ticks.DAWN : timeline.watermark();
  }

  long greatest() {
    return timeline == null ? Ticks.DAWN : timeline.greatest();
  }

  long stateBytes() {
    return stored.bytes() + (timeline == null ? 0 : timeline.memory.bytes());
  }

  boolean isIdle() {
    return timeline != null && (timeline.silence.isIdle() || (feeder != null && feeder.isIdle()));
  }

  /** Whether its rows are made, at some remove, from those of such a stream; or it is one. */
  boolean comesFrom(Predicate<Channel> origin) {
    return origin.test(this) || (feeder != null && feeder.query.inflow.comesFrom(origin));
  }

  /** The word of a row that holds its time in ticks, or -1. */
  int timeWord() {
    return timeCell == null || dateZone != null ? -1 : timeCell.offset();
  }

  int positionWord() {
    return position.offset();
  }

  long nextPosition() {
    return ledger.read + 1;
  }

  void setPosition(Rows rows, int slot, long line) {
    position.setWord(rows, slot, line);
  }

  /**
   * What each row goes through before {@link #offer}, for use by any one thread; null if nothing.
   */
  @Nullable Inspection newInspection() {
    TimeFormula time = formula == null ? null : new TimeFormula(formula, definition, intake);
    if (store == null && time == null && dateZone == null) {
      return null;
    }
    return (rows, slot) -> {
      if (store != null) {
        store.check(rows, slot);
      }
      if (time != null) {
        time.fill(rows, slot);
      } else if (dateZone != null) {
        timeOf(rows, slot);
      }
    };
  }

  long timeOf(Rows rows, int slot) {
    long word = requireNonNull(timeCell).word(rows, slot);
    return dateZone == null
        ? word
        : Ticks.of(LocalDate.ofEpochDay(word).atStartOfDay(dateZone).toEpochSecond(), 0);
  }

  /** Takes an inspected row. Returns its rejection if its time is not acceptable. */
  @Nullable Rejection offer(Rows rows, int slot) {
    if (timeline != null) {
      return timeline.offer(timeOf(rows, slot), rows, slot);
    }
    ledger.read++;
    long time = loading ? current : services.clock().stamp();
    readers.pushUnordered(time, rows, slot);
    if (readers.takeRowsAhead()) {
      readers.advance(time);
      readers.pushAhead(time, rows, slot);
    }
    inOrder.accept(time, rows, slot);
    settle();
    return null;
  }

  private void store(long time, Rows rows, int slot) {
    current = time;
    requireNonNull(store).apply(rows, slot, changes);
  }

  private void change(int sign, Rows rows, int slot) {
    readers.pushOrdered(current, sign, rows, slot);
  }

  /** Until {@link #finishLoad}, the rows of a table share one instant. A load may be resumed. */
  void beginLoad(boolean resumes) {
    loading = true;
    current = resumes ? current : services.clock().stamp();
    if (definition.kind() == Kind.TABLE && !resumes) {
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

  /** A new query starts with the present rows of a relation, which a restored one has had. */
  void attach(Port port, boolean isRestored) {
    readers.add(port);
    if (timeline != null) {
      timeline.chooseWay();
    }
    if (isRestored) {
      return;
    }
    if (store != null) {
      long time = timeline == null ? services.clock().stamp() : watermark();
      store.replay((sign, rows, slot) -> port.push(time, sign, rows, slot));
    }
    port.query.advance(port, timeline == null ? services.clock().watermark() : watermark());
  }

  void detach(Port port) {
    readers.remove(port);
    if (timeline != null) {
      timeline.chooseWay();
    }
  }

  /** Applies IDLE AFTER. An idle stream also keeps up with the streams that it would hold back. */
  void tick() {
    if (timeline == null || ended || !timeline.silence.counts()) {
      return;
    }
    if (readers.isEmpty()) {
      // Moving on would release rows that a paused query has yet to get.
      timeline.excuseSilence();
    } else {
      timeline.tick(services.clock().read(), producer -> true, true);
      keepUp();
    }
  }

  /** The same for a source that says which of its parts have no backlog. */
  void tick(Batch.Lull lull) {
    if (timeline != null && !ended) {
      boolean isWhole = lull.parts().containsAll(ledger.parts.names());
      boolean partsAreProducers = definition.disorder().producerColumn() < 0;
      timeline.tick(
          lull.at(),
          producer ->
              isWhole || (partsAreProducers && producer != null && lull.parts().contains(producer)),
          isWhole);
      if (isWhole) {
        keepUp();
      }
    }
  }

  private void keepUp() {
    if (timeline().silence.isIdle()) {
      timeline().promise(Waits.wantedOf(this));
    }
  }

  /** No more rows will come. The queries are yet to be told how far time runs. */
  void end() {
    if (!ended) {
      ledger.noteNews();
    }
    if (timeline != null) {
      timeline.end();
    }
    ended = true;
    readers.ports().forEach(port -> port.query.inputEnded());
  }

  /** Takes no more rows, and reports nothing more. */
  void abandon() {
    ended = true;
  }

  boolean isLoading() {
    return loading;
  }

  /** Null for a stream. */
  @Nullable RelationStore store() {
    return store;
  }

  /** Writes all but its rows and its producers. */
  void save(StateOutput out) throws IOException {
    ledger.save(out);
    out.writeLong(current);
    out.writeBoolean(loading);
    out.writeBoolean(ended);
    out.writeLong(watermark());
    out.writeLong(greatest());
  }

  void restore(StateInput in) throws IOException {
    ledger.restore(in);
    current = in.readLong();
    loading = in.readBoolean();
    ended = in.readBoolean();
    if (timeline != null) {
      timeline.restore(in.readLong(), in.readLong());
    }
  }
}
