package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Account;
import io.millrace.api.Ending;
import io.millrace.api.QueryFailedException;
import io.millrace.api.QueryStatus;
import io.millrace.api.Wait;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Guard;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.shard.Host;
import io.millrace.runtime.shard.ShardedStage;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stage at work: takes its inputs' rows in one order, and stops alone if it fails. */
final class RunningQuery implements Merge.Target {
  final QueryDefinition definition;
  final Results results;
  final List<Port> ports = new ArrayList<>();
  final Inflow inflow;

  /** The parameters of its deployment, by their names in lower case. */
  final Map<String, Object> values;

  /** Null if it runs as shards. */
  final @Nullable String whyOnOneThread;

  private final List<Object> parameters;
  private final Services services;
  private final Failures failures = new Failures(this::report);
  private final boolean hasEventTime;
  private final @Nullable Merge merge;

  /** Null unless it is to run as shards. */
  private final @Nullable Host host;

  /** Null once the query has stopped. */
  private @Nullable Stage stage;

  private @Nullable Feeder feeder;
  private @Nullable QueryFailedException fault;
  private @Nullable LatencySample latency;
  private volatile @Nullable RunningQuery successor;

  /** See {@link Pause}. */
  boolean isPaused;

  private boolean finished;
  private long failed;

  /** Takes each input as the engine has it and as the query was compiled for it. */
  RunningQuery(
      QueryDefinition definition,
      CompiledProgram program,
      List<Object> parameters,
      Map<String, Object> values,
      List<Channel> channels,
      List<StreamDefinition> expected,
      Services services) {
    this.definition = definition;
    this.parameters = parameters;
    this.values = values;
    this.services = services;
    inflow = new Inflow(channels);
    Memory memory = services.newMemory();
    results = new Results(definition, services, memory);
    for (int i = 0; i < channels.size(); i++) {
      ports.add(new Port(this, i, channels.get(i), expected.get(i)));
    }
    List<Port> timed = ports.stream().filter(port -> port.channel.hasEventTime()).toList();
    hasEventTime = !timed.isEmpty();
    merge =
        timed.size() > 1 && definition.needsOrder()
            ? new Merge(timed, this, services.stateLimit() / 2)
            : null;
    Stage.Context context =
        new Stage.Context(parameters, definition.constants(), memory, results, failures);
    stage = program.newStage(definition, context);
    whyOnOneThread = services.sharding().whyOnOneThread(program, definition, stage);
    host =
        whyOnOneThread == null
            ? services.sharding().hostOf(this, program, context, services.stateLimit())
            : null;
  }

  boolean isSharded() {
    return host != null;
  }

  /**
   * Goes over to shards, if it is to. State is restored and edited in one stage, before this. An
   * open failure has no key by which to find its shard, so the stage first closes that instant.
   */
  void spread() {
    Stage whole = stage;
    if (host == null || whole == null || whole instanceof ShardedStage) {
      return;
    } else if (failures.areOpen()) {
      failures.afterClose(() -> services.sharding().beforeReturn(this::spread));
    } else {
      guard(() -> stage = ShardedStage.inPlaceOf(whole, host));
    }
  }

  /** Tables come first, so that they are there before any row that is joined with them. */
  void start(boolean isRestored) {
    if (host != null && !isRestored) {
      guard(() -> stage = new ShardedStage(host));
    }
    for (int i = ports.size() - 1; i >= 0; i--) {
      ports.get(i).channel.attach(ports.get(i), isRestored);
    }
  }

  /** Makes this a hidden query. */
  void feed(Feeder target) {
    feeder = target;
    results.add(target);
  }

  @Nullable Feeder feeder() {
    return feeder;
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
      if (feeder != null) {
        feeder.reached(running.now);
      }
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  /** Null unless its shards have taken over. */
  @Nullable ShardedStage shards() {
    return stage instanceof ShardedStage shards ? shards : null;
  }

  void pushAhead(Port port, long time, Rows rows, int slot) {
    Stage running = stage;
    if (running == null || finished) {
      return;
    }
    try {
      running.pushAhead(port.index, time, rows, slot);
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
    Stage running = stage;
    if (running == null || finished) {
      return;
    }
    try {
      running.advance(watermark);
      if (feeder != null) {
        feeder.reached(running.now);
      }
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  Object operand(Guard guard) {
    return (guard.isParameter() ? parameters : definition.constants()).get(guard.operand());
  }

  /** Until time passes this, only a row can change its result. */
  long deadline() {
    return stage == null || finished ? Ticks.NEVER : stage.deadline();
  }

  boolean merges() {
    return merge != null;
  }

  boolean hasEventTime() {
    return hasEventTime;
  }

  /** A hidden query that time cannot change ends at once, so that its stream holds nothing back. */
  void inputEnded() {
    if (merge != null) {
      merge.advance();
    }
    if (feeder != null && !definition.hasTimeWindow()) {
      finish(Ticks.DAWN, End.of(Ending.AT_LAST_ROW));
    }
  }

  /** Where its clock stops, given the greatest time of any input row. */
  long lastTime(long lastInput) {
    return inflow.lastTime(lastInput, services.clock());
  }

  /** Does nothing while an input that has time is still open. */
  void finish(long lastInput, End end) {
    if (inflow.isOpen()) {
      return;
    }
    Crowd crowd = ports.get(0).crowd;
    if (crowd != null) {
      crowd.disband();
    }
    if (stage == null || finished) {
      return;
    }
    finished = true;
    long until = feeder == null ? end.until() : feeder.unshifted(end.until());
    try {
      stage.end(Math.max(lastTime(lastInput), until), end.how());
      results.end();
      if (feeder != null) {
        feeder.channel.end();
      }
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  /** Told that a cluster has given all its results. */
  void finishElsewhere() {
    finished = true;
    results.end();
  }

  Optional<Wait> waitsFor() {
    Stage stage = stage();
    return stage == null || finished ? Optional.empty() : Optional.of(Waits.of(this, stage.due()));
  }

  /** Whether that input has rows here that wait for another. */
  boolean holdsRowsOf(Port port) {
    return merge != null && port.channel.hasEventTime() && merge.bytesWaiting(port) > 0;
  }

  void report(Failures.Failure failure) {
    failed++;
    String source = ports.get(0).channel.ledger.source;
    services
        .reporter()
        .reject(Provenance.rejectionOf(failure, definition.name(), source), inflow.hasRejections());
  }

  /** Stops it, and the queries that it feeds. */
  void fail(Throwable cause) {
    if (stage == null) {
      return;
    }
    stop();
    fault = new QueryFailedException(definition.name(), cause);
    services.gate().raise(fault);
    if (feeder != null) {
      feeder.channel.readers.ports().forEach(port -> port.query.fail(cause));
    }
  }

  @Nullable QueryFailedException fault() {
    return fault;
  }

  void stop() {
    stage = null;
    results.close();
    ports.forEach(port -> port.channel.detach(port));
  }

  boolean hasFinished() {
    return finished && fault == null;
  }

  boolean isRunning() {
    return stage != null;
  }

  QueryStatus status() {
    return new Statuses(services.clock()).of(this);
  }

  /** With all its state, if another query takes rows for it. */
  @Nullable Stage stage() {
    Port input = ports.get(0);
    if (input.crowd != null) {
      input.crowd.update(input);
    }
    return stage;
  }

  /** Fills in how many rows each step of the plan has given, and has failed on. */
  void readCounts(long[] rowsOut, long[] failures) {
    requireNonNull(stage).readCounts(rowsOut, failures);
    Port input = ports.get(0);
    if (input.crowd != null) {
      input.crowd.addSpared(input, rowsOut);
    }
  }

  LatencySample latency() {
    if (latency == null) {
      latency = new LatencySample(results, services.clock());
    }
    return latency;
  }

  Account.QueryCounts counts() {
    Stage stage = stage();
    long left = stage == null ? 0 : stage.deadlinesLeft();
    return new Account.QueryCounts(definition.name(), results.written(), failed, left);
  }

  @Nullable Merge merge() {
    return merge;
  }

  /** Whether every input had ended before it was deployed, so that it has nothing more to give. */
  boolean isPastItsInput() {
    return inflow.isOver(finished);
  }

  /** Hands its subscriptions to the edited query that takes its place. */
  void passTo(RunningQuery next) {
    if (latency != null) {
      results.remove(latency);
    }
    results.passTo(next.results);
    successor = next;
  }

  /** Itself, unless it has been edited. */
  RunningQuery latest() {
    RunningQuery latest = this;
    for (RunningQuery next = successor; next != null; next = next.successor) {
      latest = next;
    }
    return latest;
  }

  /** Does work on its stage, and stops alone if that fails. */
  void guard(Runnable work) {
    try {
      if (stage != null && !finished) {
        work.run();
      }
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      fail(e);
    }
  }

  void prepareToSave() {
    guard(() -> requireNonNull(stage).prepareToSave());
  }

  /** Writes what belongs to no operator, the open instant first. */
  void save(StateOutput out) throws IOException {
    requireNonNull(stage).save(out);
    out.writeLong(failed);
    out.writeBoolean(finished);
  }

  void restore(StateInput in) throws IOException {
    requireNonNull(stage).restore(in);
    failed = in.readLong();
    finished = in.readBoolean();
  }
}
