package io.millrace.benchmarks.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** One side, with the events in memory in the form that suits it. Each call is a new run. */
interface Runner {
  /** The net result of a query over the first events. */
  Digest check(String query, int events) throws Exception;

  /** Sends all the events, and discards the results. */
  void time(String query, Meter meter) throws Exception;

  /** Whether the query's windows follow the wall clock. */
  static boolean isByArrival(String query) {
    return query.equals("q12");
  }

  static String text(String file) {
    try (InputStream in = requireNonNull(Runner.class.getResourceAsStream("/nexmark/" + file), file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
