package io.millrace.embedded;

import static io.millrace.embedded.Rig.STREAM;
import static io.millrace.embedded.Rig.SUMS;
import static io.millrace.embedded.ScriptedConnector.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Row;
import io.millrace.spi.Collector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Here the clock gains a second each time it is read, and sources wait for what a test expects. */
class LiveSourceTest {
  private static final String IN_ORDER = STREAM + "LATENESS 0 SECONDS ";

  private final AtomicLong seconds = new AtomicLong(1000);
  private final List<String> warnings = new ArrayList<>();
  private final CompletableFuture<Boolean> expected = new CompletableFuture<>();
  private final Engine engine =
      Millrace.newEngine(
          new EngineOptions()
              .threadConfined()
              .clock(() -> Instant.ofEpochSecond(seconds.incrementAndGet()))
              .onRejection(rejection -> warnings.add(rejection.toString()))
              .onWarning(warnings::add));

  @AfterEach
  void close() {
    engine.close();
  }

  private Deployment deploy(String text, Consumer<Collector> script) {
    return engine.deploy(
        Millrace.compile(text), new Bindings().input("s", ScriptedConnector.of(script)));
  }

  /** Returns once the engine has read the clock many times more. */
  private void letTimePass() {
    long then = seconds.get() + 30;
    while (seconds.get() < then) {
      Thread.onSpinWait();
    }
  }

  @Test
  void aPartIsIdleOnItsSourcesWordAlone() {
    Deployment deployment =
        deploy(
            IN_ORDER + "IDLE AFTER 1 SECOND;" + SUMS,
            rows -> {
              rows.caughtUp(Set.of());
              List.of("empty", "slow", "fast").forEach(rows::part);
              send(rows, "a", 1, 1);
              send(rows, "a", 0, 21);
              rows.idle();
              letTimePass();
              rows.caughtUp(Set.of("empty"));
              letTimePass();
              rows.part("slow");
              send(rows, "a", 2, 2);
              send(rows, "a", 0, 22);
              rows.idle();
              expected.orTimeout(30, TimeUnit.SECONDS).join();
            });
    List<String> sums = Collected.from(deployment.query("sums"));
    deployment.query("sums").subscribe(Row.class, row -> expected.complete(true));
    deployment.run(Ending.AT_LAST_ROW);
    assertThat(sums).containsExactly("{v=3}", "{v=0}");
  }

  @Test
  void itMustDeclareItsLateness() {
    assertThatThrownBy(() -> deploy(STREAM + ";" + SUMS, Collector::idle))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining("LATENESS");
  }

  @Test
  void itsRowsAreHeldAgainstTheClock() {
    Deployment deployment = deploy(IN_ORDER + ";" + SUMS, rows -> send(rows, "a", 1, 1_000_000));
    assertThat(deployment.run(Ending.AT_LAST_ROW).streams().get(0).ahead()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "IDLE AFTER 1 SECOND, 0"})
  void aQueryThatDetectsAbsenceIsWarnedWithoutIdleAfter(String clause, int count) {
    deploy(
        IN_ORDER + clause + "; DSTREAM(SELECT DISTINCT k FROM s [RANGE 1 MINUTE])",
        Collector::idle);
    assertThat(warnings).hasSize(count).allMatch(warning -> warning.contains("IDLE AFTER"));
  }

  @Test
  void aProducerWithBacklogIsNotIdle() {
    Deployment deployment =
        deploy(
            IN_ORDER + "PER k IDLE AFTER 5 SECONDS;" + SUMS,
            rows -> {
              send(rows, "b", 0, 0);
              IntStream.range(0, 2000).forEach(i -> send(rows, "a", 0, 21));
              letTimePass();
              send(rows, "b", 2, 2);
            });
    List<String> sums = Collected.from(deployment.query("sums"));
    assertThat(deployment.run(Ending.AT_LAST_ROW).rejected()).isZero();
    assertThat(sums).containsExactly("{v=2}", "{v=0}");
  }

  @Test
  void aSourceThatWaitsForDataGoesIdle() {
    Deployment deployment =
        deploy(
            IN_ORDER + "IDLE AFTER 5 SECONDS;" + SUMS,
            rows -> {
              send(rows, "a", 1, 1);
              rows.idle();
              expected.join();
              send(rows, "a", 2, 2);
            });
    deployment.query("sums").subscribe(Row.class, row -> expected.complete(true));
    assertThat(deployment.run(Ending.AT_LAST_ROW).streams().get(0).late()).isOne();
  }

  @Test
  void aQuietSourceDoesNotStopAnotherFromBeingRead() {
    Bindings bindings =
        new Bindings()
            .input(
                "u",
                ScriptedConnector.of(rows -> {
                  rows.idle();
                  expected.join();
                }))
            .input(
                "s",
                ScriptedConnector.of(
                    rows -> IntStream.range(0, 3000).forEach(i -> send(rows, "a", 1, i / 200))));
    String text = IN_ORDER.replace(" s ", " u ") + ";" + IN_ORDER + "; SELECT v FROM u;" + SUMS;
    Deployment deployment = engine.deploy(Millrace.compile(text), bindings);
    deployment.query("sums").subscribe(Row.class, row -> expected.complete(true));
    assertThat(deployment.run(Ending.AT_LAST_ROW).queries().get(1).written()).isEqualTo(2);
  }

  @Test
  void aRunSaysWhatItWaitsForOnceForEachCause() {
    deploy(
            IN_ORDER + "PER k;" + SUMS,
            rows -> {
              for (int second : new int[] {1, 2, 11}) {
                send(rows, "a", 1, second);
                rows.idle();
                letTimePass();
              }
            })
        .run(Ending.AT_LAST_ROW);
    assertThat(warnings)
        .containsExactly(
            "sums: the window ending 1970-01-01T00:00:10Z waits for s (producer a), watermark 1970-01-01T00:00:01Z",
            "sums: the window ending 1970-01-01T00:00:20Z waits for s (producer a), watermark 1970-01-01T00:00:11Z");
  }
}
