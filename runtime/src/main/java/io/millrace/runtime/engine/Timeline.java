package io.millrace.runtime.engine;

import static io.millrace.runtime.value.Ticks.DAWN;
import static io.millrace.runtime.value.Ticks.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.Rejection;
import io.millrace.api.Type;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.engine.Producers.Producer;
import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.shard.ShardedStage;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The event time of one stream: keeps its watermark, judges each row against it, and puts the rows
 * in order once for all its queries.
 */
final class Timeline implements Leaps.Target {

  final Silence silence;
  final Memory memory;

  private final Disorder disorder;
  private final long lateness;
  private final Readers readers;
  private final Ledger ledger;
  private final Services services;
  private final Latecomers latecomers;
  private final Reorder reorder;
  private final Reorder.Target channel;
  private final boolean isStored;
  private @Nullable Producers producers;
  private final @Nullable Leaps leaps;

  private long watermark = DAWN;
  private long greatest = DAWN;
  private long maxAhead;

  /** The greatest time that MAX AHEAD allowed when the clock was last read. */
  private long horizon = DAWN;

  /** Rows up to this time take the short way: the horizon, or DAWN if no row can. */
  private long plainUpTo = DAWN;

  /** Rows before this go straight: the same if there is a sole query and no lateness, else DAWN. */
  private long straightBefore = DAWN;

  /**
   * Each object on a row's way is a load that waits for the last, so a sole reader is held here.
   */
  private @Nullable Port sole;

  private @Nullable RunningQuery soleQuery;
  private Reorder.Target inOrder;

  Timeline(
      StreamDefinition definition,
      Layout intake,
      Readers readers,
      Ledger ledger,
      Reorder.Target inOrder,
      Services services) {
    this.readers = readers;
    this.ledger = ledger;
    channel = inOrder;
    this.inOrder = inOrder;
    this.services = services;
    disorder = definition.disorder();
    lateness = requireNonNullElse(definition.lateness(), 0L);
    isStored = inOrder != readers;
    latecomers =
        new Latecomers(
            disorder.onLate(),
            intake.cell(definition.timeColumn()),
            ledger,
            readers,
            services.gate());
    memory = services.newMemory();
    reorder = new Reorder(intake.shape(), lateness, memory);
    silence = new Silence(disorder.idleAfter(), services.clock());
    Cell per = disorder.producerColumn() < 0 ? null : intake.cell(disorder.producerColumn());
    boolean tracks = per != null || disorder.idleAfter() > 0 || disorder.maxJump() > 0;
    producers = tracks ? new Producers(per, memory) : null;
    leaps = disorder.maxJump() > 0 ? new Leaps(disorder.maxJump(), lateness, intake, this) : null;
    setLive(true);
  }

  void setLive(boolean isLive) {
    maxAhead = disorder.maxAhead(isLive);
    horizon = maxAhead == NEVER ? NEVER : DAWN;
    chooseWay();
  }

  /** Makes a part of the source a producer, unless PER says who they are. */
  void expectPart(String name) {
    if (disorder.producerColumn() < 0) {
      producers = producers == null ? new Producers(null, services.newMemory()) : producers;
      producers.expectPart(ledger, name, silence.heard());
      chooseWay();
    }
  }

  /** Told when the readers change. */
  void chooseWay() {
    plainUpTo = producers == null && (lateness > 0 || !readers.takeRowsAhead()) ? horizon : DAWN;
    Port port = isStored ? null : readers.sole();
    RunningQuery query = port == null ? null : port.query;
    sole = port;
    soleQuery = query;
    straightBefore = query != null && lateness == 0 ? plainUpTo : DAWN;
    inOrder =
        port == null || query == null || !port.needsOrder()
            ? channel
            : (time, rows, slot) -> query.accept(port, time, 1, rows, slot);
  }

  long watermark() {
    return watermark;
  }

  long greatest() {
    return greatest;
  }

  @Nullable String slowestProducer() {
    return producers == null ? null : producers.nameOfSlowest();
  }

  /** Whether a row that is out of order can do harm. */
  boolean needsOrder() {
    return isStored || readers.needOrder();
  }

  /** Takes a checked row. Returns its rejection if its time is not acceptable. */
  @Nullable Rejection offer(long time, Rows rows, int slot) {
    if (time > plainUpTo) {
      Rejection ahead = offerUnordered(time, rows, slot);
      return ahead != null ? ahead : offerInOrder(time, rows, slot);
    }
    ledger.read++;
    if (goesStraight(time)) {
      goStraight(time, rows, slot);
      return null;
    }
    readers.pushUnordered(time, rows, slot);
    if (time < watermark) {
      return offerInOrder(time, rows, slot);
    }
    if (lateness == 0) {
      greatest = time;
      watermark = time;
      inOrder.accept(time, rows, slot);
    } else {
      if (isStored || readers.takeRowsInOrder()) {
        reorder.add(time, rows, slot);
      }
      if (time > greatest) {
        greatest = time;
        moveTo(Ticks.minus(time, lateness));
      }
      readers.pushAhead(time, rows, slot);
    }
    return null;
  }

  /** Whether a row of this time is in order for the only query, and needs nothing else done. */
  boolean goesStraight(long time) {
    return time >= watermark && time < straightBefore;
  }

  /** Takes such a row, which has been counted. */
  @SuppressWarnings("NullAway") // without a sole query, no row goes straight
  void goStraight(long time, Rows rows, int slot) {
    greatest = time;
    watermark = time;
    soleQuery.accept(sole, time, 1, rows, slot);
  }

  /** Whether the only query runs as shards, which take rows fastest by {@link #offerRun}. */
  boolean takesRuns() {
    return soleQuery != null && soleQuery.shards() != null;
  }

  /** Takes the first so many rows, which have those times, if all go straight; or else none. */
  boolean offerRun(Rows rows, long[] times, int count) {
    long last = watermark;
    for (int slot = 0; slot < count; last = times[slot++]) {
      if (times[slot] < last) {
        return false;
      }
    }
    if (!goesStraight(last)) {
      return false;
    }
    ledger.read += count;
    greatest = last;
    watermark = last;
    ShardedStage shards = requireNonNull(requireNonNull(soleQuery).shards());
    int input = requireNonNull(sole).index;
    soleQuery.guard(() -> shards.pushAll(input, rows, times, count));
    return true;
  }

  /** The first half of {@link #offer}: up to the queries that need no order. */
  @Nullable Rejection offerUnordered(long time, Rows rows, int slot) {
    ledger.read++;
    if (time > horizon) {
      long now = services.clock().read();
      horizon = Ticks.plus(now, maxAhead);
      chooseWay();
      if (time > horizon) {

        return ledger.ahead(
            "the row's time, %s, is further ahead of the clock, %s, than MAX AHEAD allows (%s)"
                .formatted(
                    Ticks.toInstant(time),
                    Ticks.toInstant(now),
                    Texts.format(Type.INTERVAL, maxAhead)),
            rows,
            slot);
      }
    }
    readers.pushUnordered(time, rows, slot);
    return null;
  }

  /** The second half of {@link #offer}, which a sorted file's rows take later. */
  @Nullable Rejection offerInOrder(long time, Rows rows, int slot) {
    Producer producer = producers == null ? null : producers.of(rows, slot, silence.heard());
    if (leaps != null
        && time >= watermark
        && leaps.take(requireNonNull(producer), time, rows, slot)) {
      return null;
    }
    return admit(producer, time, rows, slot);
  }

  private @Nullable Rejection admit(@Nullable Producer producer, long sent, Rows rows, int slot) {
    if (producer != null) {
      requireNonNull(producers).reach(producer, sent);
    }
    if (sent < watermark && (!needsOrder() || !latecomers.adjust(watermark, rows, slot))) {
      return needsOrder() ? latecomers.reject(sent, watermark, rows, slot) : null;
    }
    long time = Math.max(sent, watermark);
    greatest = Math.max(greatest, time);
    if (lateness == 0 && (producers == null || !producers.areSeveral())) {
      moveTo(time);
      inOrder.accept(time, rows, slot);
    } else {
      if (isStored || readers.takeRowsInOrder()) {
        reorder.add(time, rows, slot);
      }
      moveTo(promised());
    }
    readers.pushAhead(time, rows, slot);
    return null;
  }

  private long promised() {
    return Ticks.minus(producers == null ? greatest : producers.least(greatest), lateness);
  }

  @Override
  public long reachedBy(Producer producer) {
    return Math.max(watermark, producer.greatest() == DAWN ? greatest : producer.greatest());
  }

  @Override
  public void confirm(Producer producer, long time, Rows row) {
    Rejection late = admit(producer, time, row, 0);
    if (late != null) {
      services.reporter().reject(late);
    }
  }

  @Override
  public void refute(String detail, Rows row) {
    if (needsOrder()) {
      services.reporter().reject(ledger.ahead(detail, row, 0));
    }
  }

  void excuseSilence() {
    long now = silence.heard();
    if (producers != null) {
      producers.heardAll(now);
    }
  }

  void heartbeat(long time) {
    silence.heard();
    promise(time);
  }

  /** Says that no row will come before that time. */
  void promise(long time) {
    if (leaps != null) {
      leaps.confirmNear(time);
    }
    moveTo(time);
  }

  private void moveTo(long time) {
    watermark = Math.max(watermark, time);
    reorder.release(watermark, inOrder);
    readers.advance(watermark);
  }

  /**
   * Leaves out the producers that were idle at that time on the wall clock. A stream that has no
   * other, and has caught up with its source, moves on with that clock.
   */
  void tick(long now, Predicate<@Nullable Object> hasNoBacklog, boolean isCaughtUp) {
    if (producers == null) {
      return;
    }
    producers.forgetSilentSince(
        Ticks.minus(now, disorder.idleAfter()),
        hasNoBacklog,
        leaps == null ? _ -> {} : leaps::giveUp);
    long reached = Math.max(watermark, promised());
    long idleTime = isCaughtUp ? silence.takeIdleTime(now) : 0;
    promise(reached == DAWN ? DAWN : Ticks.plus(reached, idleTime));
  }

  void end() {
    if (leaps != null) {
      leaps.giveUpAll();
    }
    readers.wakeAll();
    moveTo(greatest);
  }

  void restore(long savedWatermark, long savedGreatest) {
    greatest = savedGreatest;
    moveTo(savedWatermark);
    silence.heard();
  }

  void saveProducers(StateOutput out) throws IOException {
    out.writeBoolean(producers != null && disorder.producerColumn() < 0 && producers.areSeveral());
    requireNonNullElse(producers, new Producers(null, memory)).save(out);
  }

  void restoreProducers(StateInput in) throws IOException {
    boolean areParts = in.readBoolean();
    producers = producers == null && areParts ? new Producers(null, memory) : producers;
    if (producers != null) {
      producers.restore(in, areParts ? ledger : null, silence.heard());
    }
    chooseWay();
  }

  boolean holdsRows() {
    return !reorder.isEmpty() || (leaps != null && leaps.holdsRows());
  }

  void saveRows(StateOutput out) throws IOException {
    reorder.save(out);
    if (leaps == null) {
      out.writeInt(0);
    } else {
      leaps.save(out);
    }
  }

  /** Rows that a MAX JUMP held back are let in if the stream no longer has one. */
  void restoreRows(StateInput in) throws IOException {
    reorder.restore(in);
    if (leaps == null) {
      reorder.restore(in);
    } else {
      leaps.restore(in, row -> requireNonNull(producers).of(row, 0, silence.heard()));
    }
  }

  /**
   * Rows go past those that are held once an edit has taken the lateness away, so they go first.
   */
  void releaseIfPrompt() {
    if (lateness == 0 && (producers == null || !producers.areSeveral())) {
      moveTo(greatest);
    }
  }
}
