package io.millrace.runtime.function;

/** An object in a query's state that can grow, and so counts against the limit on state. */
public interface Sized {
  /** Takes constant time. */
  long estimatedBytes();
}
