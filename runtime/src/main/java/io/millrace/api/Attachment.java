package io.millrace.api;

import java.io.IOException;

/** State of the caller's own, which is saved in each checkpoint together with the engine's. */
@FunctionalInterface
public interface Attachment {
  /** The bytes to save. It is called while the engine stands still, and must not wait for it. */
  byte[] save() throws IOException;
}
