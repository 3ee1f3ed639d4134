package io.millrace.benchmarks.survey;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmarks.files.ServerProcess;
import io.millrace.benchmarks.workload.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Gatherers;
import org.apache.flink.util.FileUtils;

/** Prints what a row costs each feature with a small input, and with one ten times as large. */
public final class Survey {
  /** The interface that takes the rows. */
  public enum Through {
    JAVA,
    COMMAND,
    HTTP
  }

  private static final int SMALL_WINDOW = 2_000;
  private static final int ROWS_PER_REQUEST = 5_000;

  private final String cql = Path.of(System.getProperty("millrace.root", ""), "cql").toString();
  private final Map<String, String> queries = new LinkedHashMap<>();
  private final List<String> names;
  private final Path folder;
  private final Sample small;
  private final Sample large;

  private Survey(List<String> names, Path folder) {
    this.names = names;
    this.folder = folder;
    long seed = new SplittableRandom().nextLong();
    System.err.println("seed " + seed);
    small = Sample.of(SMALL_WINDOW, seed, folder);
    large = Sample.of(10 * SMALL_WINDOW, seed, folder);
    Resources.text("survey/queries.txt")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split("\t", 2))
        .forEach(parts -> queries.put(parts[0], parts[1]));
  }

  /** Takes the names of the cases to run, or none for all. */
  public static void run(Through through, List<String> names) throws IOException, SQLException {
    Path folder = Files.createTempDirectory("millrace-survey");
    try {
      Survey survey = new Survey(names, folder);
      switch (through) {
        case JAVA -> survey.throughJava();
        case COMMAND ->
            survey.queries.forEach(
                (name, query) -> survey.print(name, sample -> survey.command(sample, query)));
        case HTTP -> survey.throughHttp();
      }
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private void throughJava() throws IOException, SQLException {
    queries.forEach((name, query) -> printWarm(name, sample -> sample.send(query)));
    try (Endpoints endpoints = new Endpoints(folder, List.of(small, large))) {
      endpoints.cases.forEach(this::printWarm);
    }
  }

  private void throughHttp() throws IOException {
    try (ServerProcess server = new ServerProcess(List.of(cql, "serve", "--port", "0"))) {
      queries.forEach((name, query) -> printWarm(name, sample -> post(server, sample, query)));
    }
  }

  private boolean wants(String name) {
    return names.isEmpty() || names.contains(name);
  }

  private void printWarm(String name, ToDoubleFunction<Sample> cost) {
    if (wants(name)) {
      var _ = cost.applyAsDouble(small);
    }
    print(name, cost);
  }

  /** The large input goes first, so that the JIT's work does not hide growth. */
  private void print(String name, ToDoubleFunction<Sample> cost) {
    if (wants(name)) {
      double ofLarge = cost.applyAsDouble(large);
      double ofSmall = cost.applyAsDouble(small);
      System.out.printf(
          Locale.ROOT, "%s\t%.0f\t%.0f\t%.1f%n", name, ofSmall, ofLarge, ofLarge / ofSmall);
    }
  }

  private double command(Sample sample, String query) {
    String text = Sample.STREAM + sample.fit(query);
    long start = System.nanoTime();
    try {
      Process run =
          new ProcessBuilder(cql, "run", "--input", "r=" + sample.file(), "-e", text)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      String account = new String(run.getErrorStream().readAllBytes(), UTF_8);
      if (run.onExit().join().exitValue() != 0) {
        throw new IOException(account);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sample.eachRowSince(start);
  }

  private static double post(ServerProcess server, Sample sample, String query) {
    try {
      List<byte[]> bodies =
          Files.readAllLines(sample.file()).stream()
              .gather(Gatherers.windowFixed(ROWS_PER_REQUEST))
              .map(lines -> String.join("\n", lines).getBytes(UTF_8))
              .toList();
      server
          .call("PUT", "/applications/survey", (Sample.STREAM + sample.fit(query)).getBytes(UTF_8))
          .require();
      long start = System.nanoTime();
      for (byte[] body : bodies) {
        server.post("/streams/r", body);
      }
      double cost = sample.eachRowSince(start);
      server.call("DELETE", "/applications/survey", new byte[0]).require();
      return cost;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
