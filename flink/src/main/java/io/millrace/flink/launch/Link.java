package io.millrace.flink.launch;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.engine.Delegation;
import io.millrace.spi.Source;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;

/**
 * What the tasks of a cluster in this process share with the command. Flink serialises all that it
 * runs, so they can reach it only through a static field.
 */
record Link(UUID id) implements Serializable, AutoCloseable {
  /** Does something with a record, on the command's thread. */
  interface Handler<T> extends Serializable {
    void handle(T record, Delegation deployment);
  }

  private record Shared(Delegation deployment, BlockingQueue<Consumer<Delegation>> news) {}

  private static final int CAPACITY = 256;
  private static final Map<UUID, Shared> OPEN = new ConcurrentHashMap<>();

  static Link open(Delegation deployment) {
    Link link = new Link(UUID.randomUUID());
    OPEN.put(link.id, new Shared(deployment, new ArrayBlockingQueue<>(CAPACITY)));
    return link;
  }

  private Shared shared() {
    return requireNonNull(OPEN.get(id));
  }

  /** What is waiting for the command's thread. */
  BlockingQueue<Consumer<Delegation>> news() {
    return shared().news;
  }

  Source source(int index) {
    return shared().deployment.sources().get(index).source();
  }

  void warn(String message) {
    try {
      news().put(deployment -> deployment.warn(message));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  <T> Sink<T> sink(Handler<T> handler) {
    return _ ->
        new SinkWriter<>() {
          @Override
          public void write(T record, Context unused) throws InterruptedException {
            news().put(deployment -> handler.handle(record, deployment));
          }

          @Override
          public void flush(boolean isEnd) {}

          @Override
          public void close() {}
        };
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }
}
