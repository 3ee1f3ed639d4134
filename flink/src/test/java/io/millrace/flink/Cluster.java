package io.millrace.flink;

import io.millrace.flink.launch.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Two task managers with two slots each, on the loopback address. */
public final class Cluster implements AutoCloseable {
  final MiniCluster flink;

  /** A job that has been submitted. */
  public record Job(JobID id, CompletableFuture<JobResult> outcome) {
    /** Throws what made it fail. */
    public JobExecutionResult finish() throws Exception {
      return outcome.get().toJobExecutionResult(Job.class.getClassLoader());
    }

    /** Gives up if the job ends first. */
    void await(Callable<Boolean> condition) throws Exception {
      while (!condition.call()) {
        if (outcome.isDone()) {
          throw new AssertionError("the job has ended: " + finish());
        }
        Thread.sleep(5);
      }
    }
  }

  public Cluster() throws Exception {
    flink =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(LocalCluster.onLoopback())
                .setCommonBindAddress("127.0.0.1")
                .setNumTaskManagers(2)
                .setNumSlotsPerTaskManager(2)
                .build());
    flink.start();
  }

  static StreamExecutionEnvironment environment(int parallelism, Configuration configuration) {
    return new StreamExecutionEnvironment(configuration).setParallelism(parallelism);
  }

  Job submit(StreamExecutionEnvironment environment) throws Exception {
    return submit(environment.getStreamGraph().getJobGraph());
  }

  public Job submit(JobGraph graph) throws Exception {
    JobID id = flink.submitJob(graph).get().getJobID();
    return new Job(id, flink.requestJobResult(id));
  }

  /** Flink declines a checkpoint while a task is starting or finishing. */
  void checkpoint(Job job) throws Exception {
    job.await(() -> flink.triggerCheckpoint(job.id).handle((_, fault) -> fault == null).get());
  }

  /** Waits for the end of the task that has that operator. */
  void awaitEnd(Job job, String operator) throws Exception {
    job.await(() ->
        flink.getExecutionGraph(job.id).get().getAllVertices().values().stream()
            .anyMatch(task ->
                task.getName().contains(operator)
                    && task.getAggregateState() == ExecutionState.FINISHED));
  }

  /** Returns the path of a savepoint. */
  String stop(Job job, Path folder) throws Exception {
    String savepoint =
        flink
            .stopWithSavepoint(job.id, folder.toString(), false, SavepointFormatType.CANONICAL)
            .get();
    job.finish();
    return savepoint;
  }

  static JobGraph from(String savepoint, JobGraph graph) {
    graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, false));
    return graph;
  }

  /** The lines of the files that a sink has committed. */
  public static List<String> committed(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(f -> f.getFileName().toString().startsWith("part")).toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }

  @Override
  public void close() throws Exception {
    flink.close();
  }
}
