package io.millrace.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** What the manual's fragments of Java take as given. Each becomes the body of a subclass's run. */
public abstract class Given implements AutoCloseable {
  public record Trade(Instant ts, String symbol, double price) {}

  public record Mean(String symbol, double mean) {}

  private static final String PROGRAM =
      """
      CREATE STREAM quotes (ts TIMESTAMP, symbol VARCHAR, price DOUBLE) TIME BY ts;
      CREATE QUERY averages AS SELECT symbol, AVG(price) AS mean FROM quotes [TUMBLE 1 MINUTE] WHERE price > %s GROUP BY symbol;
      CREATE QUERY hourly AS SELECT COUNT(*) FROM quotes [TUMBLE %s];
      """;

  protected final Engine engine = Millrace.newEngine();
  protected final Input<Trade> trades =
      engine.registerStream("trades", Trade.class, EventTime.timeBy("ts"));
  protected final Query means =
      engine.query(
          "SELECT symbol, AVG(price) AS mean FROM trades [TUMBLE 1 MINUTE] GROUP BY symbol");
  protected final Query query = means;
  protected final Flow.Publisher<Trade> publisherOfTrades = new SubmissionPublisher<>();
  protected final Flow.Subscriber<Mean> subscriber = new Idle();
  protected final MeterRegistry registry = new SimpleMeterRegistry();
  protected final InstantSource clock = InstantSource.system();
  protected final String token = "secret";
  protected final String text = PROGRAM.formatted("100", "1 HOUR");
  protected final String newText = PROGRAM.formatted("100", "2 HOURS");
  protected final String template = PROGRAM.formatted(":floor", "1 HOUR");

  /** Runs the fragment, whose relative paths are in that folder. */
  protected abstract void run(Path folder) throws Exception;

  final void runIn(Path folder) throws Exception {
    writeFiles(folder);
    run(folder);
  }

  protected static void runAll(Stream<DynamicTest> tests) {
    assertThat(tests).isNotEmpty().allSatisfy(test -> assertDoesNotThrow(test.getExecutable()));
  }

  private void writeFiles(Path folder) throws IOException {
    Files.writeString(folder.resolve("alerts.cql"), text);
    Path scripts = Files.createDirectories(folder.resolve("src/test/cql"));
    Files.writeString(scripts.resolve("a.cqltest"), "=== no input\n" + text + "< nothing\n");
  }

  @Override
  public final void close() {
    engine.close();
  }

  private static final class Idle implements Flow.Subscriber<Mean> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {}

    @Override
    public void onNext(Mean mean) {}

    @Override
    public void onError(Throwable fault) {}

    @Override
    public void onComplete() {}
  }
}
