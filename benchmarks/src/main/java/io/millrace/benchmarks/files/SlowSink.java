package io.millrace.benchmarks.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Floods a server whose output is slow, and watches its heap. */
final class SlowSink {
  private static final int SENDERS = 32;
  private static final int MILLIS_A_REQUEST = 10;
  private static final int SAMPLES = 5;

  private final AtomicLong delivered = new AtomicLong();

  private volatile boolean isOver;

  /** Prints the live heap at even intervals. False unless every accepted row was delivered once. */
  boolean run(String cql, Path folder, byte[] body, int seconds)
      throws IOException, InterruptedException {
    HttpServer sink = listen();
    Path script =
        Files.writeString(
            folder.resolve("slow.cql"),
            """
            CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE, qty INT, account BIGINT);
            SELECT * FROM trades INTO HTTP 'http://127.0.0.1:%d/' WITH (batch = 1000);\
            """
                .formatted(sink.getAddress().getPort()));
    ExecutorService threads = Executors.newCachedThreadPool();
    try (ServerProcess server =
        new ServerProcess(List.of(cql, "serve", "--port", "0", script.toString()))) {
      Callable<Long> sender = () -> flood(server, body);
      List<Future<Long>> senders =
          Collections.nCopies(SENDERS, sender).stream().map(threads::submit).toList();
      List<String> heap = new ArrayList<>();
      for (int sample = 0; sample < SAMPLES; sample++) {
        TimeUnit.SECONDS.sleep(seconds / SAMPLES);
        heap.add(String.format(Locale.ROOT, "%.1f", server.liveHeap() / 1e6));
      }
      isOver = true;
      long accepted = 0;
      for (Future<Long> each : senders) {
        accepted += each.get() * objects(body);
      }
      System.out.printf(
          Locale.ROOT,
          "slow sink\t%d accepted\t%d delivered\tlive heap, MB: %s%n",
          accepted,
          delivered.get(),
          String.join(" ", heap));
      return accepted > 0 && accepted == delivered.get();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      threads.shutdownNow();
      sink.stop(0);
    }
  }

  private HttpServer listen() throws IOException {
    HttpServer sink =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    sink.createContext(
        "/",
        exchange -> {
          delivered.addAndGet(objects(exchange.getRequestBody().readAllBytes()));
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(MILLIS_A_REQUEST));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    sink.start();
    return sink;
  }

  private long flood(ServerProcess server, byte[] body) throws IOException {
    long taken = 0;
    while (!isOver) {
      taken += server.post("/streams/trades", body) ? 1 : 0;
    }
    return taken;
  }

  private static long objects(byte[] json) {
    return new String(json, UTF_8).chars().filter(c -> c == '{').count();
  }
}
