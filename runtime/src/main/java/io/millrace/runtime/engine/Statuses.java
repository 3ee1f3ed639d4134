package io.millrace.runtime.engine;

import io.millrace.api.Account;
import io.millrace.api.EngineStatus;
import io.millrace.api.OperatorStatus;
import io.millrace.api.QueryFailedException;
import io.millrace.api.QueryStatus;
import io.millrace.api.QueryStatus.State;
import io.millrace.api.StreamStatus;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.PlanOutline;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.value.Ticks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what streams and queries count anyway, inside the gate. */
final class Statuses {
  private final long now;

  Statuses(ProcessingClock clock) {
    now = clock.readForStatus();
  }

  EngineStatus of(Stream<Channel> channels, Stream<RunningQuery> queries) {
    return new EngineStatus(
        Ticks.toInstant(now), channels.map(this::of).toList(), queries.map(this::of).toList());
  }

  private StreamStatus of(Channel channel) {
    StreamDefinition stream = channel.definition;
    boolean isDerived = channel.feeder != null || stream.equals(StreamDefinition.REJECTED_ROWS);
    boolean hasTimeColumn = channel.hasEventTime() && stream.timeExpression() == null;
    return new StreamStatus(
        stream.name(),
        isDerived ? StreamStatus.Kind.DERIVED : StreamStatus.Kind.valueOf(stream.kind().name()),
        stream.sentColumns(),
        hasTimeColumn ? stream.columns().get(stream.timeColumn()).name() : null,
        channel.ledger.counts(),
        channel.stateBytes(),
        instant(channel.watermark()),
        behindClock(channel.watermark()),
        behindClock(channel.greatest()),
        channel.hasEventTime() ? channel.timeline().slowestProducer() : null,
        channel.isIdle(),
        channel.hasEnded());
  }

  QueryStatus of(RunningQuery query) {
    Stage stage = query.stage();
    OperatorStatus plan = stage == null ? null : plan(query, stage);
    Account.QueryCounts counts = query.counts();
    QueryFailedException fault = query.fault();
    Feeder feeder = query.feeder();
    long watermark = leastWatermark(query.inflow.timed());
    return new QueryStatus(
        counts.name(),
        stateOf(query),
        fault == null ? null : fault.getMessage(),
        query.definition.columns(),
        query.definition.isChangelog(),
        query.ports.stream().map(port -> port.channel.definition.name()).toList(),
        feeder == null ? null : feeder.channel.definition.name(),
        Stream.ofNullable(plan)
            .flatMap(OperatorStatus::all)
            .filter(operator -> operator.inputs().isEmpty())
            .mapToLong(OperatorStatus::rowsIn)
            .sum(),
        counts.written(),
        counts.failed(),
        stage == null ? 0 : stage.memory.bytes(),
        instant(watermark),
        behindClock(watermark),
        stage == null ? null : query.latency().read(),
        query.isPaused ? null : query.waitsFor().orElse(null),
        plan);
  }

  private static long leastWatermark(List<Channel> streams) {
    return streams.stream().mapToLong(Channel::watermark).min().orElse(Ticks.DAWN);
  }

  private static State stateOf(RunningQuery query) {
    if (query.fault() != null) {
      return State.FAILED;
    } else if (!query.isRunning() || query.isPaused) {
      return State.STOPPED;
    }
    return query.hasFinished() ? State.FINISHED : State.RUNNING;
  }

  /** Works backwards, since the inputs of a step come after it. */
  private OperatorStatus plan(RunningQuery query, Stage stage) {
    PlanOutline outline = query.definition.plan();
    int size = outline.steps().size();
    long[] rowsOut = new long[size];
    long[] failures = new long[size];
    query.readCounts(rowsOut, failures);
    List<List<Operator>> stateful =
        Stream.<List<Operator>>generate(ArrayList::new).limit(size).toList();
    for (int i = 0; i < outline.stateful().size(); i++) {
      stateful.get(outline.stateful().get(i)).addAll(stage.copiesOf(i));
    }
    OperatorStatus[] all = new OperatorStatus[size];
    List<List<Channel>> below = Stream.<List<Channel>>generate(ArrayList::new).limit(size).toList();
    for (int id = size - 1, end = size; id >= 0; id--) {
      PlanOutline.Step step = outline.steps().get(id);
      List<OperatorStatus> inputs = List.of(Arrays.copyOfRange(all, end - step.inputs(), end));
      end -= step.inputs();
      List<Channel> streams = below.get(id);
      inputs.forEach(input -> streams.addAll(below.get(input.id())));
      query.inflow.timed().stream()
          .filter(stream -> stream.definition.name().equalsIgnoreCase(step.stream()))
          .forEach(streams::add);
      Optional<Stage.Due> due = Stage.firstDue(stateful.get(id));
      all[id] =
          new OperatorStatus(
              id,
              step.text(),
              step.bound(),
              inputs.isEmpty()
                  ? rowsOut[id]
                  : inputs.stream().mapToLong(OperatorStatus::rowsOut).sum(),
              rowsOut[id],
              failures[id] + stateful.get(id).stream().mapToLong(Operator::failures).sum(),
              stateful.get(id).stream().mapToLong(operator -> operator.memory.bytes()).sum(),
              behindClock(leastWatermark(streams)),
              due.map(next -> behindClock(next.time())).orElse(null),
              due.map(Stage.Due::what).orElse(null),
              inputs);
    }
    return all[0];
  }

  private static @Nullable Instant instant(long time) {
    return time == Ticks.DAWN ? null : Ticks.toInstant(time);
  }

  private @Nullable Duration behindClock(long time) {
    return time == Ticks.DAWN ? null : Duration.ofNanos(lag(time, now));
  }

  /** 0 for a time that is ahead of the clock; at most what a long holds. */
  static long lag(long time, long now) {
    if (time >= now) {
      return 0;
    }
    return now - time < 0 ? Long.MAX_VALUE : now - time;
  }
}
