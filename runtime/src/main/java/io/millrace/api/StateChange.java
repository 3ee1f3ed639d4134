package io.millrace.api;

import java.util.Locale;

/**
 * What a deployment does to the state that it finds for one query or stream.
 *
 * @param detail the cause, or what follows from it; may be empty
 */
public record StateChange(String name, Kind kind, String detail) {
  /** What becomes of the state. */
  public enum Kind {
    /** It goes on. */
    KEPT,
    /** There is none, so the query or stream starts empty. */
    NEW,
    /** It is given up, as {@link Bindings#reset} asks. */
    RESET,
    /** It is given up, since the program no longer has the query or stream. */
    DROPPED,
    /** It does not fit, so the deployment is refused until {@link Bindings#reset} names it. */
    REFUSED
  }

  /** The name, the kind and the detail, in one line. */
  @Override
  public String toString() {
    return name
        + ": "
        + kind.name().toLowerCase(Locale.ROOT)
        + (detail.isEmpty() ? "" : " (" + detail + ")");
  }
}
