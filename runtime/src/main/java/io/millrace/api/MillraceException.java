package io.millrace.api;

import org.jspecify.annotations.Nullable;

/** A fault whose message is written for the user, and needs no stack trace. */
public class MillraceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes the message, and the fault behind it if there is one. */
  public MillraceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
