package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The JMH benchmark. The query that is timed is the one that gave the checksum, still running. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, then calls start.
public class Throughput {
  @Param Side side;
  @Param Workload workload;

  @Param Variant variant;
  @Param Way way;

  @Param("false")
  boolean threadSafe;

  /** Where this JVM leaves its checksum for the one that forked it. */
  @Param("checksum")
  String checksumFile;

  private Contender contender;

  /** Fills the windows. */
  @Setup
  public void start() throws IOException {
    Checksum out = new Checksum();
    Conditions conditions = new Conditions(workload, variant, way, threadSafe);
    contender = side.start(conditions, conditions.market(), out);
    contender.feedChecked(workload);
    Files.writeString(Path.of(checksumFile), out.toString());
  }

  @Benchmark
  @OperationsPerInvocation(Market.ROWS_PER_SECOND)
  public void feedSecond() {
    contender.feedSecond();
  }

  @TearDown
  public void stop() {
    contender.close();
  }
}
