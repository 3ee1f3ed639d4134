package io.millrace.benchmarks.nexmark;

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
}
