package io.millrace.api;

/** A listener's place on a query. */
public interface Subscription extends AutoCloseable {
  /** Stops the delivery of results to the listener. */
  @Override
  void close();
}
