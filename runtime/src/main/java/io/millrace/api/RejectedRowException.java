package io.millrace.api;

/** A row was malformed, late, or too far ahead. The engine is unharmed. */
public final class RejectedRowException extends MillraceException {
  private static final long serialVersionUID = 1;
  private final transient Rejection rejection;

  /** Takes the row and the cause. */
  public RejectedRowException(Rejection rejection) {
    super(rejection.toString(), null);
    this.rejection = rejection;
  }

  /** The row and the cause. */
  public Rejection rejection() {
    return rejection;
  }
}
