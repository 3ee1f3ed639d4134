package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Account;
import io.millrace.api.Ending;
import io.millrace.api.MillraceException;
import io.millrace.api.QueryFailedException;
import io.millrace.api.Rejection;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stage at work: takes its inputs' rows in one order, and stops alone if it fails. */
final class RunningQuery implements Merge.Target {
  final QueryDefinition definition;
  final Results results;
  final List<Port> ports = new ArrayList<>();

  private final Services services;
  private final Failures failures = new Failures(this::report);
  private final boolean hasEventTime;
  private final @Nullable Merge merge;

  /** Null once the query has stopped. */
  private @Nullable Stage stage;

  private @Nullable QueryFailedException fault;
  private boolean finished;
  private long failed;

  /** Takes each input as the engine has it and as the query was compiled for it. */
  RunningQuery(
      QueryDefinition definition,
      CompiledProgram program,
      List<Object> parameters,
      List<Channel> channels,
      List<StreamDefinition> expected,
      Services services) {
    this.definition = definition;
    this.services = services;
    Memory memory = services.newMemory();
    results = new Results(definition, services.gate(), memory);
    for (int i = 0; i < channels.size(); i++) {
      ports.add(new Port(this, i, channels.get(i), expected.get(i)));
    }
    List<Port> timed = ports.stream().filter(port -> port.channel.hasEventTime()).toList();
    hasEventTime = !timed.isEmpty();
    merge = timed.size() > 1 && definition.needsOrder() ? new Merge(timed, this) : null;
    stage =
        program.newStage(
            definition,
            new Stage.Context(parameters, definition.constants(), memory, results, failures));
  }

  /** Tables come first, so that they are there before any row that is joined with them. */
  void start() {
    for (int i = ports.size() - 1; i >= 0; i--) {
      ports.get(i).channel.readers.add(ports.get(i));
      ports.get(i).channel.introduce(ports.get(i));
    }
  }

  void push(Port port, long time, int sign, Rows rows, int slot) {
    if (hasEventTime && !port.channel.hasEventTime()) {
      if (stage != null) {
        accept(port, stage.now, sign, rows, slot);
      }
    } else if (merge == null) {
      accept(port, time, sign, rows, slot);
    } else {
      merge.push(port, time, sign, rows, slot);
    }
  }

  @Override
  public void accept(Port port, long time, int sign, Rows rows, int slot) {
    Stage running = stage;
    if (running == null || finished) {
      return;
    }
    try {
      running.push(port.index, time, sign, rows, slot);
      if (failures.hasFresh()) {
        failures.blame(port.placeOf(rows, slot));
      }
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  void advance(Port port, long watermark) {
    if (port.channel.hasEventTime() != hasEventTime || !definition.needsOrder()) {
      return;
    }
    if (merge == null) {
      advance(watermark);
    } else {
      merge.advance(port, watermark);
    }
  }

  @Override
  public void advance(long watermark) {
    try {
      if (stage != null && !finished) {
        stage.advance(watermark);
      }
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  boolean merges() {
    return merge != null;
  }

  boolean hasEventTime() {
    return hasEventTime;
  }

  void inputEnded() {
    if (merge != null) {
      merge.advance();
    }
  }

  /** Does nothing while an input that has time is still open. */
  void finish(long lastEventTime, Ending ending) {
    boolean onlyTables = ports.stream().allMatch(port -> port.channel.definition.isTimeless());
    boolean open =
        ports.stream()
            .map(port -> port.channel)
            .anyMatch(input -> !input.hasEnded() && (onlyTables || !input.definition.isTimeless()));
    if (stage == null || finished || open) {
      return;
    }
    finished = true;
    try {
      stage.end(hasEventTime ? lastEventTime : services.clock().watermark(), ending);
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  void requireRoom(Port port) {
    if (merge != null
        && merge.hasWaitingRows()
        && port.channel.hasEventTime()
        && merge.bytesWaiting(port) > services.stateLimit() / 2) {
      throw new MillraceException(
          "the row was not taken: query %s holds too many rows of %s while it waits for %s; send"
                  .formatted(definition.name(), port.channel.definition.name(), merge.slowest())
              + " that stream a row or a heartbeat",
          null);
    }
  }

  private void report(Failures.Failure failure) {
    failed++;
    Failures.Place place = failure.input();
    String detail = failure.detail();
    if (place == null) {
      place = new Failures.Place(ports.get(0).channel.source, 0, "");
      detail += ", at " + Ticks.toInstant(failure.time());
    }
    services
        .reporter()
        .reject(
            new Rejection(
                place.source(),
                place.position(),
                definition.name(),
                Rejection.Reason.FAILED,
                detail,
                place.raw()));
  }

  private void fail(Throwable cause) {
    stop();
    fault = new QueryFailedException(definition.name(), cause);
    services.gate().raise(fault);
  }

  @Nullable QueryFailedException fault() {
    return fault;
  }

  void stop() {
    stage = null;
    results.close();
    ports.forEach(port -> port.channel.readers.remove(port));
  }

  boolean hasFinished() {
    return finished && fault == null;
  }

  boolean isRunning() {
    return stage != null;
  }

  Account.QueryCounts counts() {
    long left = stage == null ? 0 : stage.deadlinesLeft();
    return new Account.QueryCounts(definition.name(), results.written(), failed, left);
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(failed);
    requireNonNull(stage).save(out, definition.fingerprints());
    results.save(out);
    if (merge != null) {
      merge.save(out);
    }
  }

  void restore(DataInput in) throws IOException {
    failed = in.readLong();
    requireNonNull(stage).restore(in, definition.fingerprints());
    results.restore(in);
    if (merge != null) {
      merge.restore(in);
    }
  }
}
