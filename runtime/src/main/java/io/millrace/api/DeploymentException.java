package io.millrace.api;

/** A program cannot be loaded or deployed as it was asked; nothing ran. */
public final class DeploymentException extends MillraceException {
  private static final long serialVersionUID = 1;

  /** Takes the cause and the likely fix. */
  public DeploymentException(String message) {
    super(message, null);
  }
}
