package io.millrace.flink;

import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.flink.endpoint.Endpoints;
import io.millrace.flink.graph.Feed;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.Origin;
import io.millrace.runtime.engine.Admission;
import io.millrace.runtime.engine.Outpost;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.slf4j.LoggerFactory;

/**
 * Adds a program to a Flink job.
 *
 * <pre>{@code
 * FlinkDeployment deployment = new FlinkJob(env, program).input("trades", trades).deploy();
 * DataStream<Mean> means = deployment.results("means", Mean.class);
 * }</pre>
 */
public final class FlinkJob {
  private final StreamExecutionEnvironment environment;
  private final CompiledProgram program;
  private final Map<String, Feed<?>> feeds = new HashMap<>();
  private Ending ending = Ending.AT_LAST_ROW;
  private long until = Ticks.DAWN;

  /** Takes a program that declares all that it reads. */
  public FlinkJob(StreamExecutionEnvironment environment, Program program) {
    this.environment = environment;
    this.program = (CompiledProgram) program;
  }

  /**
   * Gives a stream, a relation or a table its rows, in place of a {@code FROM} clause: records,
   * beans, maps or {@code Object[]}. Each parallel instance of the rows is a producer with the
   * declared {@code LATENESS}, and Flink's watermarks are its heartbeats. Where none is declared,
   * this is {@link #inputByWatermarks}.
   */
  public FlinkJob input(String stream, DataStream<?> rows) {
    return add(declared(stream), rows, declared(stream).lateness() == null);
  }

  /**
   * As {@link #input}, but only Flink's watermarks move the stream's time. They must be about its
   * {@code TIME BY}. Without any, its rows wait for the end of input, and may be in any order.
   */
  public FlinkJob inputByWatermarks(String stream, DataStream<?> rows) {
    return add(declared(stream), rows, true);
  }

  private StreamDefinition declared(String name) {
    List<StreamDefinition> inputs = program.manifest().inputs();
    return inputs.stream()
        .filter(stream -> stream.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "no stream is named %s; there are %s"
                    .formatted(name, inputs.stream().map(StreamDefinition::name).toList())));
  }

  private FlinkJob add(StreamDefinition stream, DataStream<?> rows, boolean byWatermarks) {
    boolean isLive =
        rows.getTransformation().getTransitivePredecessors().stream()
            .anyMatch(step ->
                step instanceof WithBoundedness source
                    && source.getBoundedness() != Boundedness.BOUNDED);
    if (stream.kind() == StreamDefinition.Kind.TABLE) {
      stream.requireFit(isLive, List.of());
    }
    Admission.requireColumns(stream, rows.getType().getTypeClass());
    feeds.put(
        stream.name(),
        new Feed<>(rows, new Origin(stream.name(), List.of(), isLive, byWatermarks)));
    return this;
  }

  /** Says how far time runs when all inputs have ended. By default it stops at the last row. */
  public FlinkJob ending(Ending how) {
    ending = how;
    return this;
  }

  /** Lets time run on when all inputs have ended, up to and including this time. */
  public FlinkJob until(Instant time) {
    until = Ticks.clamp(time);
    return this;
  }

  /** As {@link #deploy(Bindings)}, for a program without parameters. */
  public FlinkDeployment deploy() {
    return deploy(new Bindings());
  }

  /**
   * Adds the program's operators, with a source for each {@code FROM} clause that is still needed
   * and a sink for each {@code INTO}. Configure the job's checkpoints first, and execute it after.
   *
   * @throws DeploymentException if something is missing, or cannot be done on Flink
   */
  public FlinkDeployment deploy(Bindings bindings) {
    try {
      // What an engine would refuse is refused here, and not on the cluster.
      Outpost _ = new Outpost(program, bindings, true, new EngineOptions(), null);
      Blueprint blueprint = new Blueprint(program, bindings, ending, until, FlinkJob::warn);
      Map<String, Feed<?>> all = new HashMap<>();
      for (StreamDefinition stream : blueprint.streams()) {
        Feed<?> given = feeds.get(stream.name());
        all.put(stream.name(), given != null ? given : read(stream, bindings, blueprint));
      }
      Topology topology = new Topology(environment, blueprint, all);
      Endpoints.write(topology, blueprint, bindings);
      return new FlinkDeployment(blueprint, topology);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private Feed<?> read(StreamDefinition stream, Bindings bindings, Blueprint blueprint)
      throws IOException {
    Place place =
        Place.of(bindings.inputs().get(stream.name()), stream.from(), program.directory());
    if (place == null) {
      throw new DeploymentException(stream.name() + " has no input, and no FROM clause");
    }
    return Endpoints.read(environment, blueprint, stream, place);
  }

  private static void warn(String message) {
    LoggerFactory.getLogger("io.millrace").warn("{}", message);
  }
}
