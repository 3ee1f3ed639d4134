package io.millrace.connector.kafka;

import org.apache.kafka.common.errors.InterruptException;

/** An interrupt stops a run, and Kafka's clients would answer it by leaving rows unsent. */
final class Interrupts {
  interface Work<E extends Exception> {
    void run() throws E;
  }

  private Interrupts() {}

  /** Does work that may be begun again, and keeps an interrupt for afterwards. */
  static <E extends Exception> void postpone(Work<E> work) throws E {
    boolean hasCome = Thread.interrupted();
    try {
      work.run();
    } catch (InterruptException e) {
      hasCome = true;
      Thread.interrupted();
      work.run();
    } finally {
      if (hasCome) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
