package io.millrace.benchmarks.files;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** Times W2 from a file to a file, from the start of each side's process to its end. */
public final class FileBenchmark {
  private static final int FEW_ROWS = 1_000;
  static final String SCRIPT =
      """
      CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE, qty INT, account BIGINT)
        TIME BY ts %s %s;
      CREATE QUERY w2 AS
        SELECT symbol, COUNT(*) AS n, SUM(qty) AS volume,
          AVG(price) AS mean, MIN(price) AS lo, MAX(price) AS hi
        FROM trades [TUMBLE 1 SECOND] GROUP BY symbol
        INTO FILE '%s' WITH (header = false);\
      """;

  private final String cql = Path.of(System.getProperty("millrace.root"), "cql").toString();
  private final Market market = new Market(Workload.W2, Variant.PLAIN);
  private final boolean isQuick;
  private final Path folder;
  private final Path output;

  private FileBenchmark(boolean isQuick, Path folder) {
    this.isQuick = isQuick;
    this.folder = folder;
    output = folder.resolve("results.csv");
  }

  /** Prints the format, the rows, the side and its median seconds. False if results differ. */
  public static boolean run(boolean isQuick) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("millrace-files");
    try {
      FileBenchmark benchmark = new FileBenchmark(isQuick, folder);
      boolean agreed = true;
      for (int rows : List.of(FEW_ROWS, 20_000_000)) {
        for (TradeFile format : TradeFile.values()) {
          agreed &= benchmark.compare(format, rows);
        }
      }
      return agreed;
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private boolean compare(TradeFile format, int rows) throws IOException, InterruptedException {
    Path input = folder.resolve("trades." + format.extension());
    format.write(market, rows, input);
    Checksum expected = null;
    for (Map.Entry<String, List<String>> side : sides(format, rows, input).entrySet()) {
      int runs = !isQuick ? 5 : side.getKey().equals("Flink") ? 1 : 3;
      double seconds = medianSeconds(side.getValue(), runs);
      Checksum checksum = checksum();
      expected = expected == null ? checksum : expected;
      if (checksum.rows() == 0 || !checksum.agreesWith(expected)) {
        System.err.println(side.getKey() + " gave " + checksum + " in place of " + expected);
        return false;
      }
      System.out.printf(
          Locale.ROOT, "%s\t%d\t%s\t%.2f%n", format.extension(), rows, side.getKey(), seconds);
    }
    return true;
  }

  private Map<String, List<String>> sides(TradeFile format, int rows, Path input)
      throws IOException, InterruptedException {
    String from =
        "FROM FILE '" + input + (format == TradeFile.CSV ? "' WITH (header = false)" : "'");
    String anyOrder = script("any-order.cql", SCRIPT.formatted("", from, output));
    String onePass = script("one-pass.cql", SCRIPT.formatted("LATENESS 0", from, output));
    String jar = folder.resolve("one-pass.jar").toString();
    execute(List.of(cql, "compile", onePass, "-o", jar));

    Map<String, List<String>> sides = new LinkedHashMap<>();
    sides.put("Millrace, any order", List.of(cql, "run", "--drain", anyOrder));
    sides.put("Millrace, one pass", List.of(cql, "run", "--drain", onePass));
    sides.put("Millrace, one pass, jar", List.of(cql, "run", "--drain", jar));
    sides.put("DuckDB", java(DuckDbJob.class, input, "duckdb"));
    sides.put("Flink", java(FlinkJob.class, input, "flink"));
    if (rows == FEW_ROWS && format == TradeFile.CSV) {
      sides.put("Esper", java(EsperJob.class, input, "esper"));
    }
    return sides;
  }

  private String script(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  /** The jars whose paths have the word come first, so that a side opens no more than it needs. */
  private List<String> java(Class<?> job, Path input, String word) {
    List<String> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .sorted(Comparator.comparing(e -> e.endsWith(".jar") && !e.contains(word)))
            .toList();
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseParallelGC",
        "-cp",
        String.join(File.pathSeparator, classPath),
        job.getName(),
        input.toString(),
        output.toString());
  }

  private double medianSeconds(List<String> command, int runs)
      throws IOException, InterruptedException {
    double[] seconds = new double[runs];
    for (int run = 0; run < runs; run++) {
      FileUtils.deleteFileOrDirectory(output.toFile());
      long start = System.nanoTime();
      execute(command);
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    return seconds[runs / 2];
  }

  private void execute(List<String> command) throws IOException, InterruptedException {
    execute(command, folder.resolve("log"));
  }

  static void execute(List<String> command, Path log) throws IOException, InterruptedException {
    ProcessBuilder process = new ProcessBuilder(command).redirectErrorStream(true);
    if (process.redirectOutput(log.toFile()).start().waitFor() != 0) {
      throw new IOException("a side failed: " + Files.readString(log));
    }
  }

  /** Folds the last six cells of each line of the output, which may be a folder of parts. */
  private Checksum checksum() throws IOException {
    Checksum checksum = new Checksum();
    try (Stream<Path> files = Files.walk(output)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        for (String line : Files.readAllLines(file)) {
          String[] all = line.split(",", -1);
          String[] cells = Arrays.copyOfRange(all, all.length - 6, all.length);
          checksum.add(
              cells[0],
              Long.parseLong(cells[1]) + Long.parseLong(cells[2]),
              Stream.of(cells).skip(3).mapToDouble(Double::parseDouble).sum());
        }
      }
    }
    return checksum;
  }
}
