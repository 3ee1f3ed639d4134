package io.millrace.benchmarks.kafka;

import com.sun.net.httpserver.HttpServer;
import io.millrace.Millrace;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.Progress;
import io.millrace.benchmarks.workload.Checksum;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** One side of the Kafka benchmark, in a process of its own. It prints one line. */
final class Ingest {

  private static final String W2 =
      """
      SELECT symbol, COUNT(*) + SUM(qty), AVG(price) + MIN(price) + MAX(price)
      FROM trades [TUMBLE 1 SECOND] WHERE qty >= 0 GROUP BY symbol\
      """;
  private static final int SAMPLES = 8;

  private Ingest() {}

  /**
   * Takes {@code rate} or {@code memory}, an endpoint, its number of rows, and the rounds to run.
   */
  public static void main(String[] arguments) throws IOException {
    String stream =
        """
        CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE, qty INT, account BIGINT)
          TIME BY ts LATENESS 0 FROM %s;\
        """
            .formatted(arguments[1]);
    System.out.println(
        arguments[0].equals("rate")
            ? rate(stream, Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]))
            : memory(stream));
  }

  /** The rows/s of the best round, from the start of its run to its last row; and its checksum. */
  private static String rate(String stream, int rows, int rounds) {
    Program program = Millrace.compile(stream + W2);
    long best = Long.MAX_VALUE;
    String results = "";
    for (int round = 0; round < rounds; round++) {
      try (Engine engine = newEngine()) {
        Checksum checksum = new Checksum();
        Deployment deployment = engine.deploy(program);
        deployment
            .query("q1")
            .subscribeToReusedRow(row ->
                checksum.add(
                    Objects.requireNonNull(row.getString(0)), row.getLong(1), row.getDouble(2)));
        long start = System.nanoTime();
        runUntil(deployment, progress -> progress.rows() == rows);
        best = Math.min(best, System.nanoTime() - start);
        results = checksum.toString();
      }
    }
    return Math.round(rows * 1e9 / best) + "\t" + results;
  }

  /** The live heap, while every row goes to a service that takes 20 ms over each thousand. */
  private static String memory(String stream) throws IOException {
    HttpServer service =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    service.start();
    String query =
        "ISTREAM(SELECT * FROM trades [NOW]) INTO HTTP 'http://127.0.0.1:%d' WITH (batch = 1000)"
            .formatted(service.getAddress().getPort());
    List<String> megabytes = new ArrayList<>();
    try (Engine engine = newEngine()) {
      Deployment deployment = engine.deploy(engine.compile(stream + query));
      long start = System.nanoTime();
      runUntil(
          deployment,
          progress -> {
            if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) > megabytes.size()) {
              System.gc();
              megabytes.add(
                  "" + (ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20));
            }
            return megabytes.size() >= SAMPLES;
          });
    } finally {
      service.stop(0);
    }
    return String.join("\t", megabytes);
  }

  private static Engine newEngine() {
    return Millrace.newEngine(new EngineOptions().threadConfined());
  }

  /** A topic has no end, so its run is stopped as Ctrl-C stops it. */
  private static void runUntil(Deployment deployment, Predicate<Progress> isDone) {
    deployment.onProgress(progress -> {
      if (isDone.test(progress)) {
        Thread.currentThread().interrupt();
      }
    });
    try {
      deployment.run(Ending.AT_LAST_ROW);
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof InterruptedIOException)) {
        throw e;
      }
    }
    Thread.interrupted();
  }
}
