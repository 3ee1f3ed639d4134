package io.millrace.runtime.value;

import static java.util.Objects.requireNonNull;

/** A value does not fit, or an expression has no result. It costs one row, never the run. */
public final class ValueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Has no stack trace, so that a file of bad rows is read about as fast as a good one. */
  public ValueException(String message) {
    super(message, null, false, false);
  }
}
