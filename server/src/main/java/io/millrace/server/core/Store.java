package io.millrace.server.core;

import io.millrace.api.Attachment;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What a server keeps across a crash. By default that is nothing. */
public interface Store {
  Store NONE = new Store() {};

  /** What the checkpoint that is resumed has under that name. */
  default Optional<byte[]> saved(String name) {
    return Optional.empty();
  }

  /**
   * Puts these bytes in every checkpoint from now on. They change only in {@link #record} and
   * {@link #change}.
   */
  default void keep(String name, Attachment bytes) {}

  /** Gives the deliveries that came after that checkpoint, each with its time. */
  default void replay(BiConsumer<Instant, Delivery> target) throws IOException {}

  /** Writes a delivery down, and then has it made. It throws only before that. */
  default void record(Instant time, Delivery delivery, Runnable make) {
    make.run();
  }

  /** Returns once all that was recorded is safe. */
  default void sync() throws IOException {}

  /** Makes a change to the applications. */
  default void change(Runnable work) {
    work.run();
  }

  /** Returns once the last change is safe. */
  default void settle() {}

  /** Only tells the operator if it cannot. */
  default void checkpointIfAble() {}

  default void close() {}
}
