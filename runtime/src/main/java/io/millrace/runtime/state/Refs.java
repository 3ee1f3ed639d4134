package io.millrace.runtime.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An object for each slot, at first null. */
public final class Refs<T> {
  private @Nullable Object[] values = {};

  Refs() {}

  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @SuppressWarnings("unchecked") // only set() writes the array
  public @Nullable T get(int slot) {
    return (T) values[slot];
  }

  public void set(int slot, @Nullable T value) {
    values[slot] = value;
  }
}
