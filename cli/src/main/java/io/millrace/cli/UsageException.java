package io.millrace.cli;

import io.millrace.api.MillraceException;

/** The command line is wrong, and nothing ran. */
final class UsageException extends MillraceException {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message, null);
  }
}
