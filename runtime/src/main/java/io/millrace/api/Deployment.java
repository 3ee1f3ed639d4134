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

  /** Compiles a program that may read what the engine has apart from this deployment. */
  Program compile(String text);

  /**
   * Puts an edited program in the place of this one, between two rows: all or nothing. State that
   * fits is kept, and a run goes on. So do a {@link Query} and its subscriptions, if the new
   * program has a query of that name with the same columns. The readers of a changelog get the
   * corrections.
   *
   * @throws DeploymentException if a state is {@linkplain StateChange.Kind#REFUSED refused}, or for
   *     any cause for which {@link Engine#deploy} throws it
   */
  List<StateChange> replace(Program program, Bindings bindings);

  /** What {@link #replace} would do to the state. It changes and opens nothing. */
  List<StateChange> preview(Program program, Bindings bindings);

  /** Whether one of its sources has no end in sight, so that a run lasts until it is stopped. */
  boolean isLive();

  /** The counts so far. */
  Account account();

  /** The part of {@link Engine#status()} that is about its queries, and the streams they read. */
  EngineStatus status();

  /**
   * Undeploys: stops the queries, closes the endpoints, and drops streams that nothing else uses.
   */
  @Override
  void close();
}
