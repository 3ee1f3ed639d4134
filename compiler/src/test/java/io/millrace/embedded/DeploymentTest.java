package io.millrace.embedded;

import static io.millrace.api.EventTime.timeBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Program;
import io.millrace.api.QueryFailedException;
import io.millrace.api.Row;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeploymentTest {
  private static final String COUNT =
      "CREATE STREAM s (v INT); CREATE QUERY n AS ISTREAM(SELECT COUNT(*) AS n, SUM(v) AS total FROM s [ROWS :size])";

  private final Engine engine = Millrace.newEngine();

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void eachDeploymentStartsAfreshAndLeavesNothingBehind() {
    Program program = Millrace.compile(COUNT);
    for (int round = 0; round < 100; round++) {
      Deployment deployment = engine.deploy(program, new Bindings().parameter("size", 2));
      List<String> rows = Collected.from(deployment.query("n"));
      Input<Map<String, ?>> input = engine.input("s");
      IntStream.rangeClosed(1, 3).forEach(v -> input.send(Map.of("v", v)));
      deployment.close();
      assertThatThrownBy(() -> input.send(Map.of("v", 4))).hasMessageContaining("undeployed");
      assertThat(rows).containsExactly("{n=1, total=1}", "{n=2, total=3}", "{n=2, total=5}");
    }
  }

  @Test
  void aParameterMustBeGivenAndFit() {
    Program program = Millrace.compile(COUNT);
    assertThatThrownBy(() -> engine.deploy(program))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining("size");
    assertThatThrownBy(() -> engine.deploy(program, new Bindings().parameter("size", 0)))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining("size");
    assertThatThrownBy(() -> engine.input("s")).hasMessageContaining("no stream");
  }

  @Test
  void laterProgramsReadTheViewsAndFunctionsOfEarlierOnes() {
    Input<Trade> trades = engine.registerStream("trades", Trade.class, timeBy("ts"));
    engine.deploy(
        engine.compile(
            "CREATE FUNCTION twice(x DOUBLE) RETURNS DOUBLE AS x * 2; CREATE VIEW big AS SELECT * FROM trades WHERE price > 5"));
    List<String> rows = Collected.from(engine.query("SELECT twice(price) AS y FROM big"));
    trades.send(Trade.at(1, "A", 1));
    trades.send(Trade.at(2, "A", 6));
    assertThat(rows).containsExactly("{y=12}");
  }

  @Test
  void programsWithBareQueriesShareAnEngine() {
    List<String> first =
        Collected.from(
            engine
                .deploy(Millrace.compile("CREATE STREAM s (v INT); SELECT v FROM s"))
                .query("q1"));
    List<String> second =
        Collected.from(
            engine
                .deploy(Millrace.compile("CREATE STREAM s (v INT); SELECT -v AS v FROM s"))
                .query("q1"));
    engine.input("s").send(Map.of("v", 1));
    assertThat(first).containsExactly("{v=1}");
    assertThat(second).containsExactly("{v=-1}");
  }

  @Test
  void aQueryPastItsStateLimitStopsAlone() {
    try (Engine small = Millrace.newEngine(new EngineOptions().stateLimit(100_000))) {
      Input<Trade> trades = small.registerStream("trades", Trade.class, timeBy("ts"));
      small.query("SELECT DISTINCT symbol FROM trades");
      List<String> all = Collected.from(small.query("SELECT price FROM trades"));
      assertThatThrownBy(
              () -> IntStream.range(0, 100_000).forEach(i -> trades.send(Trade.at(i, "S" + i, 1))))
          .isInstanceOf(QueryFailedException.class)
          .hasMessageContaining("q1");
      trades.send(Trade.at(100_000, "A", 2));
      assertThat(all).endsWith("{price=2}");
    }
  }

  @Test
  void manyThreadsCanSendAtOnce() {
    Deployment deployment =
        engine.deploy(Millrace.compile("CREATE STREAM s (v INT); SELECT SUM(v) AS total FROM s"));
    Input<Map<String, ?>> input = engine.input("s");
    Runnable sender = () -> IntStream.range(0, 5_000).forEach(i -> input.send(Map.of("v", 1)));
    Executor ownThread = task -> new Thread(task).start();
    IntStream.range(0, 4)
        .mapToObj(i -> CompletableFuture.runAsync(sender, ownThread))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(deployment.query("q1").snapshot(Row.class))
        .singleElement()
        .asString()
        .isEqualTo("{total=20000}");
  }

  @Test
  void aConfinedEngineRefusesOtherThreads() {
    try (Engine confined = Millrace.newEngine(new EngineOptions().threadConfined())) {
      Input<Trade> trades = confined.registerStream("trades", Trade.class, timeBy("ts"));
      CompletableFuture<Void> sent =
          CompletableFuture.runAsync(
              () -> trades.send(Trade.at(1, "A", 1)), task -> new Thread(task).start());
      assertThatThrownBy(sent::join).hasMessageContaining("confined");
    }
  }
}
