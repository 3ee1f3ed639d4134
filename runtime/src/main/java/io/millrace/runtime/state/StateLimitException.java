package io.millrace.runtime.state;

import io.millrace.api.MillraceException;

/** A structure would grow past its owner's limit, and has not. */
public final class StateLimitException extends MillraceException {
  private static final long serialVersionUID = 1;

  StateLimitException(long limit) {
    super(
        "the rows that it holds would pass the limit of "
            + (limit >> 10)
            + " KiB; bound them with a shorter window, or give the JVM more heap",
        null);
  }
}
