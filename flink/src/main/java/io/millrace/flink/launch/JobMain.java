package io.millrace.flink.launch;

import static java.util.Objects.requireNonNull;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Program;
import io.millrace.api.Rejection;
import io.millrace.connector.file.RejectionJson;
import io.millrace.flink.FlinkDeployment;
import io.millrace.flink.FlinkJob;
import io.millrace.flink.graph.Topology;
import io.millrace.runtime.program.ProgramJar;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What {@code flink run} calls in a jar that {@code cql compile --target flink} has written. */
public final class JobMain {
  private static final Duration CHECKPOINT_EVERY = Duration.ofSeconds(10);

  @Option(names = "--input", paramLabel = "NAME=PATH")
  private Map<String, String> inputs = Map.of();

  @Option(names = "--output", paramLabel = "NAME=FOLDER")
  private Map<String, String> outputs = Map.of();

  @Option(names = "--param", paramLabel = "NAME=VALUE")
  private Map<String, String> parameters = Map.of();

  @Option(names = "--query", paramLabel = "NAME")
  private List<String> queries = List.of();

  @Option(names = "--rejects", paramLabel = "FOLDER")
  private @Nullable String rejects;

  @Option(names = "--drain")
  private boolean drains;

  @Option(names = "--until", paramLabel = "TIME")
  private @Nullable Instant until;

  private JobMain() {}

  public static void main(String[] arguments) throws Exception {
    JobMain main = new JobMain();
    new CommandLine(main).setExpandAtFiles(false).parseArgs(arguments);
    URL manifest =
        requireNonNull(
            Thread.currentThread().getContextClassLoader().getResource(ProgramJar.MANIFEST));
    Path jar = Path.of(((JarURLConnection) manifest.openConnection()).getJarFileURL().toURI());
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    main.add(Millrace.load(jar), environment);
    environment.execute(jar.getFileName().toString().replaceFirst("(?i)\\.jar$", ""));
  }

  private void add(Program program, StreamExecutionEnvironment environment) {
    Bindings bindings = new Bindings();
    inputs.forEach((name, path) -> bindings.input(name, Endpoint.file(path)));
    outputs.forEach((name, path) -> bindings.output(name, Endpoint.file(path)));
    parameters.forEach(bindings::parameter);
    queries.forEach(bindings::only);
    requireOutputs(program, bindings);
    boolean hasStorage =
        environment.getConfiguration().get(CheckpointingOptions.CHECKPOINTS_DIRECTORY) != null;
    if (hasStorage && !environment.getCheckpointConfig().isCheckpointingEnabled()) {
      environment.enableCheckpointing(CHECKPOINT_EVERY.toMillis());
    }
    FlinkJob job =
        new FlinkJob(environment, program).ending(drains ? Ending.DRAIN : Ending.AT_LAST_ROW);
    FlinkDeployment deployment = (until == null ? job : job.until(until)).deploy(bindings);
    if (deployment.isLive() && !environment.getCheckpointConfig().isCheckpointingEnabled()) {
      throw new DeploymentException(
          "a job that has no end commits its results at checkpoints; say where they are kept, with -D"
              + CheckpointingOptions.CHECKPOINTS_DIRECTORY.key());
    }
    if (rejects != null) {
      deployment.rejections().sinkTo(sinkOf(rejects)).name("rejects").uid(Topology.uid("rejects"));
    }
  }

  private static void requireOutputs(Program program, Bindings bindings) {
    for (Program.QueryInfo query : program.queries()) {
      boolean runs = bindings.queries().isEmpty() || bindings.queries().contains(query.name());
      if (runs && query.into() == null && !bindings.outputs().containsKey(query.name())) {
        throw new DeploymentException(
            "query %1$s has no output; add --output %1$s=FOLDER, or an INTO clause"
                .formatted(query.name()));
      }
    }
  }

  private static FileSink<Rejection> sinkOf(String folder) {
    String absolute = folder.contains("://") ? folder : Path.of(folder).toAbsolutePath().toString();
    return FileSink.<Rejection>forRowFormat(
            new org.apache.flink.core.fs.Path(absolute),
            (rejection, out) -> out.write(RejectionJson.line(rejection)))
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .withOutputFileConfig(OutputFileConfig.builder().withPartSuffix(".jsonl").build())
        .build();
  }
}
