package io.millrace.api;

/** A listener or a handler threw. The call that led to it did all its work. */
public final class ListenerException extends MillraceException {
  private static final long serialVersionUID = 1;

  /** Takes a description of the listener, and what it threw. */
  public ListenerException(String listener, Throwable cause) {
    super(listener + " threw " + cause, cause);
  }
}
