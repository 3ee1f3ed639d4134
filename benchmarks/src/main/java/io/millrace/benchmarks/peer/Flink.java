package io.millrace.benchmarks.peer;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Workload;
import io.millrace.flink.launch.LocalCluster;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A job on a Flink cluster in this JVM: state on the heap, objects reused, no checkpoints. The
 * benchmark's thread only lets the sources go on, so its rate is theirs under back-pressure.
 */
public final class Flink implements Contender {
  /** One wording of the cases. */
  public interface Queries {
    /** Adds the sources, the query and the sink. */
    void addTo(StreamExecutionEnvironment environment, Workload workload);

    /** How far the sink's watermark stays behind the input. */
    default long lagMillis(Workload workload) {
      return 0;
    }
  }

  /** The seconds that the sources may have in hand, so that they never wait for this thread. */
  private static final int LEAD = 4;

  private static final long PAUSE_NANOS = 1_000_000;

  private final FlinkLink link;
  private final JobClient job;
  private final CompletableFuture<?> outcome;
  private final long lagMillis;

  /** Whether Flink SQL may be the faster peer on one thread. */
  public static boolean runs(Workload workload) {
    return Set.of(Workload.W1, Workload.W2, Workload.W3, Workload.W6, Workload.W8)
        .contains(workload);
  }

  /** Starts the market's case. */
  public Flink(Market market, Checksum out, Queries queries, int parallelism) {
    link = FlinkLink.open(market, out, parallelism);
    lagMillis = queries.lagMillis(market.workload());
    StreamExecutionEnvironment environment = environment().setParallelism(parallelism);
    queries.addTo(environment, market.workload());
    try {
      job = environment.executeAsync();
      outcome = job.getJobExecutionResult();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** A cluster in this JVM, which listens only on the loopback address. */
  public static StreamExecutionEnvironment environment() {
    return StreamExecutionEnvironment.createLocalEnvironment(1, configuration());
  }

  /** The settings of a cluster that listens on the loopback address only. */
  public static Configuration configuration() {
    Configuration configuration = LocalCluster.onLoopback();
    configuration.setString("pipeline.object-reuse", "true");
    configuration.setString("table.local-time-zone", "UTC");
    configuration.setString("taskmanager.memory.managed.size", "512m");
    return configuration;
  }

  @Override
  public void feedSecond() {
    long allowed = link.secondsAllowed.incrementAndGet();
    await(() -> allowed - FlinkLink.least(link.secondsRead) <= LEAD);
  }

  @Override
  public void settle() {
    long lastMilli = link.secondsAllowed.get() * 1_000 - 1;
    await(() -> FlinkLink.least(link.watermarks) >= lastMilli - lagMillis);
  }

  private void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (outcome.isDone()) {
        throw new IllegalStateException("the job ended: " + outcome.join());
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  @Override
  public void close() {
    job.cancel().join();
  }
}
