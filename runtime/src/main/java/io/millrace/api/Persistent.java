package io.millrace.api;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * An aggregate whose state can go into a checkpoint. It has a public constructor without
 * parameters.
 */
public interface Persistent {
  /** Writes the state, and leaves it as it is. */
  void save(DataOutput out) throws IOException;

  /** Adds what {@link #save} wrote to a new object. */
  void restore(DataInput in) throws IOException;
}
