package io.millrace.benchmarks.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * Times W2 on JSON Lines that come over HTTP, beside the same from a file. Each side is a process
 * on one core, and only the second half of its rows is timed.
 */
public final class HttpBenchmark {
  private static final byte[] LAST_HEARTBEAT = "{\"time\": \"2025-01-01\"}".getBytes(UTF_8);
  private static final List<Way> WAYS =
      List.of(new Way(10_000, false), new Way(10_000, true), new Way(1_000, false));

  /** Small enough that the code which runs once a request is compiled too. */
  private static final int WARM_UP_BATCH = 1_000;

  private record Way(int batch, boolean keepsState) {
    @Override
    public String toString() {
      return "HTTP, " + batch + " a request" + (keepsState ? ", --state" : "");
    }
  }

  private interface Trial {
    double rate() throws IOException, InterruptedException;
  }

  private final String cql = Path.of(System.getProperty("millrace.root"), "cql").toString();
  private final boolean isQuick;
  private final int rows;
  private final Path folder;
  private final Path input;
  private final Path expected;
  private final Path output;

  private HttpBenchmark(boolean isQuick, Path folder) {
    this.isQuick = isQuick;
    this.folder = folder;
    rows = isQuick ? 4_000_000 : 12_000_000;
    input = folder.resolve("trades.jsonl");
    expected = folder.resolve("expected.csv");
    output = folder.resolve("results.csv");
  }

  /** Prints each way, its rows a second, and their ratio to the file's. False if results differ. */
  public static boolean run(boolean isQuick) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("millrace-http");
    try {
      return new HttpBenchmark(isQuick, folder).compare();
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private boolean compare() throws IOException, InterruptedException {
    Market market = new Market(Workload.W2, Variant.PLAIN);
    FileBenchmark.execute(List.of(cql, "--version"), folder.resolve("log")); // builds it
    TradeFile.JSONL.write(market, rows, input);
    double fileRate = median(this::readFile);
    print("file", fileRate, fileRate);
    boolean agreed = true;
    List<byte[]> warmUp = bodies(WARM_UP_BATCH, 0, rows / 2);
    for (Way way : WAYS) {
      List<byte[]> timed = bodies(way.batch, rows / 2, rows);
      print(
          way.toString(), way.batch * median(() -> post(warmUp, timed, way.keepsState)), fileRate);
      agreed &= Files.size(expected) > 0 && Files.mismatch(expected, output) < 0;
    }
    int few = isQuick ? 2_500 : 100_000;
    print(
        new Way(1, false).toString(),
        median(() -> post(bodies(1, 0, few), bodies(1, few, 2 * few), false)),
        fileRate);
    if (!agreed) {
      System.err.println("the server's results differ from the file's");
    }
    return new SlowSink().run(cql, folder, bodies(10_000, 0, 10_000).get(0), isQuick ? 10 : 60)
        && agreed;
  }

  private static void print(String way, double rate, double fileRate) {
    System.out.printf(Locale.ROOT, "%s\t%.0f\t%.2f%n", way, rate, rate / fileRate);
  }

  private double median(Trial trial) throws IOException, InterruptedException {
    double[] rates = new double[isQuick ? 1 : 3];
    for (int run = 0; run < rates.length; run++) {
      rates[run] = trial.rate();
    }
    Arrays.sort(rates);
    return rates[rates.length / 2];
  }

  /** Rows a second. */
  private double readFile() throws IOException, InterruptedException {
    Process run =
        new ProcessBuilder(
                onOneCore("run", "--drain", script("FROM FILE '" + input + "'", expected)))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    long half = whenItHasRead(run, Files.size(input) / 2);
    long end = whenItHasRead(run, Files.size(input));
    if (run.waitFor() != 0) {
      throw new IOException("cql run failed");
    }
    return rows / 2.0 / ((end - half) / 1e9);
  }

  /** The first line of a process's counts is the bytes that it has read. */
  private static long whenItHasRead(Process process, long bytes)
      throws IOException, InterruptedException {
    Path counts = Path.of("/proc", Long.toString(process.pid()), "io");
    while (Long.parseLong(Files.readAllLines(counts).get(0).replace("rchar: ", "")) < bytes) {
      Thread.sleep(2);
    }
    return System.nanoTime();
  }

  /** Requests a second, over one connection. */
  private double post(List<byte[]> warmUp, List<byte[]> timed, boolean keepsState)
      throws IOException {
    Path state = folder.resolve("state");
    FileUtils.deleteDirectory(state.toFile());
    Files.deleteIfExists(output);
    List<String> command = new ArrayList<>(onOneCore("serve", "--port", "0", script("", output)));
    command.addAll(keepsState ? List.of("--state", state.toString()) : List.of());
    try (ServerProcess server = new ServerProcess(command)) {
      post(server, warmUp);
      long start = System.nanoTime();
      post(server, timed);
      double seconds = (System.nanoTime() - start) / 1e9;
      server.post("/streams/trades/heartbeat", LAST_HEARTBEAT);
      return timed.size() / seconds;
    }
  }

  private static void post(ServerProcess server, List<byte[]> bodies) throws IOException {
    for (byte[] body : bodies) {
      server.post("/streams/trades", body);
    }
  }

  private List<String> onOneCore(String... arguments) {
    return Stream.concat(Stream.of("taskset", "--cpu-list", "0", cql), Stream.of(arguments))
        .toList();
  }

  private String script(String from, Path into) throws IOException {
    return Files.writeString(
            folder.resolve("trades.cql"), FileBenchmark.SCRIPT.formatted("LATENESS 0", from, into))
        .toString();
  }

  /** Some rows of the input, so many to a body. */
  private List<byte[]> bodies(int batch, int from, int to) throws IOException {
    List<byte[]> bodies = new ArrayList<>();
    try (BufferedReader lines = Files.newBufferedReader(input)) {
      for (int row = 0; row < from; row++) {
        lines.readLine();
      }
      while (bodies.size() < (to - from) / batch) {
        StringBuilder body = new StringBuilder();
        for (int row = 0; row < batch; row++) {
          body.append(lines.readLine()).append('\n');
        }
        bodies.add(body.toString().getBytes(UTF_8));
      }
    }
    return bodies;
  }
}
