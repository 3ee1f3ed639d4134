package io.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.workload.Checksum;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Option;

/** Times one side on one case with JMH, as the command line asks. */
final class Stopwatch {
  static final List<String> JVM_FLAGS =
      List.of(
          "-Xms4g",
          "-Xmx4g",
          "-XX:+UseParallelGC",
          "-XX:+AlwaysPreTouch",
          "--sun-misc-unsafe-memory-access=allow"); // JMH needs it

  @Option(names = "--quick", description = "One JVM and a few seconds for each side.")
  boolean quick;

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "One more flag for the timed JVMs. Shows their output, and JMH's.")
  private List<String> moreFlags = List.of();

  boolean isQuick() {
    return quick;
  }

  /** Also prints the measurement on standard error. */
  Measurement measure(Conditions conditions, Side side) throws IOException, RunnerException {
    Path checksumFile = Files.createTempFile("millrace", ".checksum");
    try {
      VerboseMode mode = moreFlags.isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL;
      RunResult result =
          new Runner(
                  options(conditions, side, checksumFile),
                  OutputFormatFactory.createFormatInstance(System.err, mode))
              .runSingle();
      Measurement measurement =
          new Measurement(
              conditions.workload(),
              side,
              result.getPrimaryResult().getStatistics(),
              requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore(),
              Checksum.parse(Files.readString(checksumFile)));
      System.err.println(measurement);
      return measurement;
    } finally {
      Files.delete(checksumFile);
    }
  }

  private Options options(Conditions conditions, Side side, Path checksumFile) {
    TimeValue iteration = TimeValue.milliseconds(quick ? 500 : 1_000);
    return new OptionsBuilder()
        .include(Throughput.class.getName())
        .param("workload", conditions.workload().name())
        .param("side", side.name())
        .param("variant", conditions.variant().name())
        .param("way", conditions.way().name())
        .param("threadSafe", String.valueOf(conditions.threadSafe()))
        .param("checksumFile", checksumFile.toString())
        .forks(quick ? 1 : 3)
        .warmupIterations(quick ? 3 : 5)
        .warmupTime(iteration)
        .measurementIterations(5)
        .measurementTime(iteration)
        .jvmArgs(JVM_FLAGS.toArray(String[]::new))
        .jvmArgsAppend(moreFlags.toArray(String[]::new))
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true)
        .build();
  }

  /** Runs a main class in a JVM like the timed ones, and gives what it prints. */
  static String fork(Class<?> main, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_FLAGS);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(main.getSimpleName() + " failed for " + List.of(arguments));
    }
    return printed.strip();
  }
}
