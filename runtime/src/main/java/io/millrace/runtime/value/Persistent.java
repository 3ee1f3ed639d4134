package io.millrace.runtime.value;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** An object in a query's state. It has a public constructor without parameters. */
public interface Persistent {
  void save(DataOutput out) throws IOException;

  /** Adds what {@link #save} wrote to a new object. */
  void restore(DataInput in) throws IOException;
}
