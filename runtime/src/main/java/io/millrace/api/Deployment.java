package io.millrace.api;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** A program running on an engine. */
public interface Deployment extends AutoCloseable {
  /** The queries that were started, in the order of the text. */
  List<Query> queries();

  /**
   * The query of that name.
   *
   * @throws IllegalArgumentException if there is none
   */
  Query query(String name);

  /**
   * Reads every input that has an endpoint to its end, on this thread, then ends those streams and
   * writes out the results. Bad rows go to the rejection handler, or else to the log.
   *
   * @throws java.io.UncheckedIOException if an input or an output fails
   * @throws QueryFailedException if a query failed, after the others have finished
   */
  Account run(Ending ending);

  /**
   * As {@link #run}, with a clock that runs on past the last row, up to and including that time.
   */
  Account runUntil(Instant time);

  /**
   * Sets what a run calls between batches of rows, and often while it waits for them. It is called
   * on the run's thread, and may take a {@linkplain Query#snapshot snapshot}.
   */
  void onProgress(Consumer<Progress> listener);

  /** The counts so far. */
  Account account();

  /**
   * Undeploys: stops the queries, closes the endpoints, and drops streams that nothing else uses.
   */
  @Override
  void close();
}
