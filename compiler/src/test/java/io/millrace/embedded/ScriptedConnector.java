package io.millrace.embedded;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.spi.Collector;
import io.millrace.spi.Connector;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Live sources whose rows a test gives, for streams of a time, a key and a value. */
public final class ScriptedConnector implements Connector {
  private static final Map<String, Consumer<Collector>> SCRIPTS = new ConcurrentHashMap<>();
  private static final AtomicInteger NEXT = new AtomicInteger();

  static Endpoint of(Consumer<Collector> script) {
    String address = "script " + NEXT.incrementAndGet();
    SCRIPTS.put(address, script);
    return new Endpoint("scripted", address, Map.of());
  }

  static void send(Collector collector, String key, int value, long second) {
    collector.setLong(0, TimeUnit.SECONDS.toNanos(second));
    collector.setString(1, key);
    collector.setLong(2, value);
    collector.accept(1);
  }

  @Override
  public String name() {
    return "scripted";
  }

  @Override
  public Source openSource(SourceRequest request) {
    Consumer<Collector> script = requireNonNull(SCRIPTS.remove(request.endpoint().address()));
    return new Source() {
      @Override
      public String name() {
        return request.stream();
      }

      @Override
      public boolean isLive() {
        return true;
      }

      @Override
      public void read(Collector collector) {
        script.accept(collector);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Sink openSink(SinkRequest request) {
    throw new DeploymentException("a script gives rows, and takes none");
  }
}
