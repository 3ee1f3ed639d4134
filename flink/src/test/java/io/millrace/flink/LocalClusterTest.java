package io.millrace.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Account;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.flink.launch.LocalCluster;
import io.millrace.runtime.engine.LocalEngine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the command line gets from a local cluster is what it gets from its own engine. */
class LocalClusterTest {
  private record Outcome(
      Map<String, List<String>> rows, List<String> rejections, Account account) {}

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Ending.class)
  void everyKindOfQueryGivesTheEnginesAnswer(Ending ending) throws IOException {
    writeInputs(new Random(ending.name().hashCode()));
    Program program;
    try (InputStream text = getClass().getResourceAsStream("every-kind.cql")) {
      program = compile(new String(text.readAllBytes(), StandardCharsets.UTF_8));
    }

    Outcome expected = run(program, ending, false);
    Outcome actual = run(program, ending, true);

    expected.rows.forEach((query, rows) -> {
      assertThat(rows).as(query).isNotEmpty();
      assertThat(actual.rows.get(query)).as(query).containsExactlyInAnyOrderElementsOf(rows);
    });
    assertThat(actual.rows.get("chained")).isEqualTo(expected.rows.get("chained"));
    assertThat(actual.rows.get("early")).isEqualTo(expected.rows.get("early"));
    assertThat(timesAndSigns(actual, "keyed")).isEqualTo(timesAndSigns(expected, "keyed"));
    assertThat(actual.rejections).containsExactlyInAnyOrderElementsOf(expected.rejections);
    assertThat(String.join("", actual.rejections)).contains("is late", "by zero", "column qty");
    assertThat(actual.account.streams())
        .containsExactlyInAnyOrderElementsOf(expected.account.streams());
    assertThat(actual.account.rejected()).isEqualTo(expected.account.rejected());
  }

  @Test
  void aFaultOnTheClusterIsToldInItsOwnWords() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "ts\n2024-01-01T00:00:09Z\n2024-01-01T00:00:01Z\n");
    Program program =
        compile(
            """
            CREATE STREAM t (ts TIMESTAMP) TIME BY ts LATENESS 1 SECOND ON LATE FAIL FROM FILE 't.csv';
            SELECT COUNT(*) FROM t [TUMBLE 1 SECOND]\
            """);

    assertThatThrownBy(() -> run(program, Ending.AT_LAST_ROW, true))
        .hasMessageContaining("t.csv:3: the row is late")
        .hasMessageNotContaining("Exception");
  }

  private Program compile(String text) {
    return Millrace.compile(text, "test.cql", folder);
  }

  private static List<String> timesAndSigns(Outcome outcome, String query) {
    return outcome.rows.get(query).stream().map(row -> row.substring(0, row.indexOf('{'))).toList();
  }

  private static Outcome run(Program program, Ending ending, boolean onFlink) {
    Map<String, List<String>> rows = new TreeMap<>();
    List<String> rejections = new ArrayList<>();
    EngineOptions options =
        new EngineOptions().threadConfined().onRejection(each -> rejections.add(each + each.raw()));
    try (LocalEngine engine = new LocalEngine(options)) {
      if (onFlink) {
        engine.backstage().delegateTo(new LocalCluster());
      }
      Deployment deployment = engine.deploy(program);
      for (Query query : deployment.queries()) {
        List<String> own = rows.computeIfAbsent(query.name(), _ -> new ArrayList<>());
        boolean hasEventTime = !List.of("faults", "of_a_table").contains(query.name());
        query.subscribeToReusedRow(row -> own.add((hasEventTime ? row.time() + " " : "") + row));
      }
      return new Outcome(rows, rejections, deployment.run(ending));
    }
  }

  /** Ties, NULL keys, and rows that are late, malformed or fail. The orders end last. */
  private void writeInputs(Random random) throws IOException {
    List<String> symbols = List.of("a", "b", "c", "d", "e", "f", "");
    StringBuilder trades = new StringBuilder("ts,n,symbol,qty\n");
    StringBuilder rates = new StringBuilder("ts,symbol,rate,_op\n");
    List<StringBuilder> orders =
        List.of(new StringBuilder("at,m,symbol\n"), new StringBuilder("at,m,symbol\n"));
    for (int n = 0; n < 600; n++) {
      Instant time =
          Instant.ofEpochSecond(n / 10 - random.nextInt(n % 20 == 0 ? 6 : 2), n % 2 * 7L);
      String symbol = symbols.get(random.nextInt(symbols.size()));
      Object qty = n % 97 == 50 ? "many" : random.nextInt(30);
      trades.append("%s,%d,%s,%s\n".formatted(time, n, symbol, qty));
      orders.get(n % 2).append("%d,%d,%s\n".formatted(random.nextInt(63) * 1000, n, symbol));
      if (n % 7 == 0 && !symbol.isEmpty()) {
        rates.append("%s,%s,%d,%s\n".formatted(time, symbol, n, n % 5 == 0 ? "-" : "+"));
      }
    }
    Files.writeString(folder.resolve("trades.csv"), trades);
    Files.writeString(folder.resolve("rates.csv"), rates);
    Files.writeString(folder.resolve("orders-1.csv"), orders.getFirst());
    Files.writeString(folder.resolve("orders-2.csv"), orders.get(1));
    Files.writeString(folder.resolve("sectors.csv"), "symbol,sector\na,oil\nb,oil\nc,gas\n");
  }
}
