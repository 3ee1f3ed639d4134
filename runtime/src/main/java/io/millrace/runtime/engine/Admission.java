package io.millrace.runtime.engine;

import io.millrace.api.Account;
import io.millrace.api.EngineOptions;
import io.millrace.api.Rejection;
import io.millrace.runtime.checkpoint.CheckpointFormat;
import io.millrace.runtime.mapping.RowReader;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One producer's share of a stream whose queries run elsewhere. It checks rows, judges their times
 * and orders them as an engine does, and hands them on. One thread uses it.
 */
public final class Admission {
  /** Which rows a reader gets, and when. A relation gives only its changes, in order. */
  public enum Flow {
    /** Those that are not late, once the watermark has reached them. */
    IN_ORDER,
    /** All, at once. */
    AS_THEY_COME,
    /** Those that are not late, at once. */
    ADMITTED
  }

  /**
   * How the stream's time moves.
   *
   * @param byHeartbeats whether its rows leave the watermark alone, whatever its LATENESS
   * @param backlog whether rows are on their way, so that a silence is not the source's
   */
  public record Pace(boolean isLive, boolean byHeartbeats, BooleanSupplier backlog) {}

  /** Only sizes the buckets in which rows wait for a heartbeat. */
  private static final long NOMINAL_LATENESS = TimeUnit.SECONDS.toNanos(1);

  /** The part that never speaks, and so keeps rows from moving the watermark. */
  private static final String SILENT = "";

  private final Channel channel;
  private final Provenance provenance;
  private final Pace pace;
  private final Services services;
  private final Channel.@Nullable Inspection inspection;
  private final Stage.@Nullable Outlet asTheyCome;
  private final Stage.@Nullable Outlet admitted;

  /** Takes the flows that are wanted. */
  public Admission(
      CompiledProgram program,
      Map<String, Object> parameters,
      Provenance provenance,
      Pace pace,
      EngineOptions options,
      Map<Flow, Stage.Outlet> flows) {
    this.provenance = provenance;
    this.pace = pace;
    asTheyCome = flows.get(Flow.AS_THEY_COME);
    admitted = flows.get(Flow.ADMITTED);
    StreamDefinition stream = provenance.definition();
    services = LocalEngine.servicesOf(options);
    channel =
        new Channel(
            pace.byHeartbeats ? stream.withDisorder(NOMINAL_LATENESS, stream.disorder()) : stream,
            TimeFormula.Recipe.of(program, stream, parameters),
            services,
            flows.getOrDefault(Flow.IN_ORDER, admitted == null ? null : (_, _, _, _) -> {}));
    provenance.inform(channel.ledger);
    inspection = channel.newInspection();
    if (channel.hasEventTime()) {
      channel.timeline().setLive(pace.isLive);
      channel.timeline().silence.backlog = pace.backlog;
      if (pace.byHeartbeats) {
        channel.timeline().expectPart(SILENT);
      }
    } else if (stream.isTimeless() && !pace.isLive) {
      channel.beginLoad(false);
    }
  }

  /** Throws IllegalArgumentException if {@link #sender} would. */
  public static void requireColumns(StreamDefinition stream, Class<?> type) {
    RowReader _ =
        new Channel(stream, null, LocalEngine.servicesOf(new EngineOptions())).readerOf(type);
  }

  /** Takes records, beans or maps. Throws IllegalArgumentException if the class lacks a column. */
  public <T> Consumer<T> sender(Class<T> type) {
    RowReader reader = channel.readerOf(type);
    Rows row = channel.intake.newRow();
    return source -> {
      services.gate().enter();
      try {
        if (read(reader, source, row)) {
          channel.setPosition(row, 0, channel.nextPosition());
          offerOne(row, 0);
        }
      } finally {
        services.gate().exit();
      }
    };
  }

  private boolean read(RowReader reader, @Nullable Object source, Rows row) {
    try {
      if (source == null) {
        throw new ValueException("the row is null");
      }
      reader.read(source, row);
      if (inspection != null) {
        inspection.apply(row, 0);
      }
      return true;
    } catch (ValueException e) {
      String detail = String.valueOf(e.getMessage());
      report(channel.ledger.malformed(channel.nextPosition(), detail, String.valueOf(source)));
      return false;
    }
  }

  /** Takes the rows of a {@link Packer}. */
  public void offer(Rows rows, int count) {
    services
        .gate()
        .run(() -> {
          for (int slot = 0; slot < count && !services.gate().isAborting(); slot++) {
            offerOne(rows, slot);
          }
        });
  }

  private void offerOne(Rows rows, int slot) {
    if (!channel.hasEventTime()) {
      channel.offer(rows, slot);
      if (asTheyCome != null) {
        asTheyCome.accept(Ticks.DAWN, 1, rows, slot);
      }
    } else if (asTheyCome == null && admitted == null) {
      report(channel.offer(rows, slot));
    } else {
      report(offerByHalves(channel.timeOf(rows, slot), rows, slot));
    }
  }

  private @Nullable Rejection offerByHalves(long time, Rows rows, int slot) {
    Rejection rejection = channel.timeline().offerUnordered(time, rows, slot);
    if (rejection != null) {
      return rejection;
    } else if (asTheyCome != null) {
      asTheyCome.accept(time, 1, rows, slot);
    }
    long least = channel.watermark();
    rejection = channel.timeline().offerInOrder(time, rows, slot);
    if (rejection == null && admitted != null) {
      admitted.accept(Math.max(time, least), 1, rows, slot);
    }
    return rejection;
  }

  private void report(@Nullable Rejection rejection) {
    if (rejection != null) {
      services.reporter().reject(rejection);
    }
  }

  /** Counts and reports a row that a {@link Packer} could not read. */
  public void refuse(Rejection malformed) {
    channel.ledger.malformed(0, malformed.detail(), malformed.raw());
    services.gate().run(() -> report(malformed));
  }

  /** Takes the name of a part that a {@link Packer} has numbered. */
  public void expectPart(String name) {
    channel.ledger.parts.add(name);
    if (channel.hasEventTime()) {
      channel.timeline().expectPart(name);
    }
  }

  /** Says that no row will come before that time. */
  public void heartbeat(long time) {
    if (channel.hasEventTime()) {
      services.gate().run(() -> channel.timeline().heartbeat(time));
    }
  }

  /** Applies IDLE AFTER. */
  public void tick() {
    if (channel.hasEventTime()) {
      services.gate().run(pace.byHeartbeats ? this::passIdleTime : channel::tick);
    }
  }

  /** As a timeline's tick, which would also forget the silent part. */
  private void passIdleTime() {
    Timeline timeline = channel.timeline();
    if (timeline.silence.counts() && timeline.watermark() != Ticks.DAWN) {
      long idleTime = timeline.silence.takeIdleTime(services.clock().read());
      timeline.promise(Ticks.plus(timeline.watermark(), idleTime));
    }
  }

  /** Hands on the rows that still wait. */
  public void end() {
    services.gate().run(channel::end);
  }

  /** Takes the place of one that is not to go on, whose rows are handed on and counted here. */
  public void inherit(Admission other) {
    other.end();
    channel.ledger.add(other.channel.ledger);
  }

  public long watermark() {
    return channel.watermark();
  }

  public long greatest() {
    return channel.greatest();
  }

  public boolean isIdle() {
    return channel.isIdle();
  }

  public Account.StreamCounts counts() {
    return channel.ledger.counts();
  }

  public void save(OutputStream out) throws IOException {
    CheckpointFormat.write(List.of(StreamState.section(channel)), out);
  }

  /** Only before the first row. */
  public void restore(InputStream in) throws IOException {
    StreamState state = new StreamState(channel, CheckpointFormat.read(in).getFirst());
    if (state.refusal() != null) {
      throw new IOException(
          "the state of " + channel.definition.name() + " cannot be kept: " + state.refusal());
    }
    channel.ledger.parts.clear();
    state.load();
    provenance.inform(channel.ledger);
  }
}
