package io.millrace.runtime.checkpoint;

import java.io.IOException;

/** The bytes are not those that were written. */
final class DamagedCheckpointException extends IOException {
  private static final long serialVersionUID = 1;

  final String fault;

  DamagedCheckpointException(String fault) {
    super("the checkpoint is damaged: " + fault);
    this.fault = fault;
  }
}
