package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.runtime.program.CompiledProgram;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that share classes, and that an index keeps rows from. */
class ManyQueriesTest {

  private static final List<String> CONDITIONS =
      List.of(
          "k = 'k%d'",
          "v = %d",
          "v > %d",
          "%d >= v",
          "x < %d",
          "x >= -%d",
          "x = %d",
          "v <> %d",
          "v BETWEEN %d AND 3",
          "v = :two",
          "6 / v > %d",
          "(v = %d OR x > 2)");
  private static final List<String> QUERIES =
      List.of(
          "SELECT v, %d AS rule FROM s WHERE %s",
          "SELECT k, COUNT(*) + %d AS n FROM s [RANGE 3] WHERE %s GROUP BY k",
          "SELECT SUM(v) + %d AS n FROM s [TUMBLE 4] WHERE %s",
          "SELECT v, %d AS rule FROM s [RANGE 5 SLIDE 2] WHERE %s",
          "RSTREAM(SELECT COUNT(*) + %d AS n FROM s [RANGE 3] WHERE %s)",
          "SELECT v, %d AS rule FROM s [ROWS 2] WHERE %s");
  private static final List<Double> REALS = List.of(-2.0, -0.0, 0.0, 1.0, 2.5, Double.NaN);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void eachGivesWhatItGivesAloneAndAsSoon(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text =
        new StringBuilder(
            "CREATE STREAM s (ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE) TIME BY ts LATENESS %d SECONDS;"
                .formatted(seed));
    for (int i = 0; i < 60; i++) {
      String condition =
          random
              .ints(1 + random.nextInt(3), 0, CONDITIONS.size())
              .mapToObj(form -> CONDITIONS.get(form).formatted(random.nextInt(3)))
              .collect(Collectors.joining(" AND "));
      text.append(QUERIES.get(i % QUERIES.size()).formatted(i % 2, condition)).append(';');
    }
    Program program = Millrace.compile(text + "SELECT v FROM s WHERE v = :two");

    Map<String, List<String>> together = run(program, new Bindings(), seed);

    assertThat(together.values().stream().filter(rows -> !rows.isEmpty())).hasSizeGreaterThan(30);
    together.forEach((name, rows) ->
        assertThat(run(program, new Bindings().only(name), seed)).containsEntry(name, rows));
  }

  /** Each result comes with the number of the step that gave it. */
  private static Map<String, List<String>> run(Program program, Bindings bindings, int lateness) {
    Map<String, List<String>> results = new TreeMap<>();
    int[] step = {0};
    EngineOptions options =
        new EngineOptions()
            .onRejection(rejection ->
                results
                    .computeIfAbsent(rejection.query(), _ -> new ArrayList<>())
                    .add(rejection.detail()));
    try (Engine engine = Millrace.newEngine(options)) {
      for (Query query : engine.deploy(program, bindings.parameter("two", 2)).queries()) {
        List<String> rows = results.computeIfAbsent(query.name(), _ -> new ArrayList<>());
        query.subscribeToReusedRow(row -> rows.add(step[0] + " " + row.time() + " " + row));
      }
      Input<Object[]> input = engine.input("s", Object[].class);
      SplittableRandom random = new SplittableRandom(7);
      for (; step[0] < 80; step[0]++) {
        input.send(
            new Object[] {
              Instant.ofEpochSecond(step[0] / 2 - random.nextInt(lateness + 1)),
              random.nextInt(6) == 0 ? null : "k" + random.nextInt(3),
              random.nextInt(6) == 0 ? null : random.nextInt(4),
              random.nextInt(6) == 0 ? null : REALS.get(random.nextInt(REALS.size()))
            });
      }
      input.advanceTo(Instant.ofEpochSecond(42));
      step[0]++;
      engine.endInput(Ending.AT_LAST_ROW);
    }
    return results;
  }

  @Test
  void tenThousandRulesShareOneClassAndOnlyThoseThatMatchFire() {
    record Reading(int dev, int v) {}
    try (Engine engine = Millrace.newEngine()) {
      Input<Reading> readings = engine.registerStream("s", Reading.class);
      Program program =
          engine.compile(
              IntStream.range(0, 10_000)
                  .mapToObj(
                      "CREATE QUERY r_%1$d AS SELECT v FROM s WHERE dev = %1$d AND v > 50;"
                          ::formatted)
                  .collect(Collectors.joining()));
      Deployment rules = engine.deploy(program);
      List<String> fired = new ArrayList<>();
      rules
          .queries()
          .forEach(rule -> rule.subscribeToReusedRow(row -> fired.add(rule.name() + row)));

      List.of(new Reading(7, 60), new Reading(7, 40), new Reading(9999, 51), new Reading(-1, 99))
          .forEach(readings::send);
      rules.query("r_7").close();
      readings.send(new Reading(7, 61));

      assertThat(fired).containsExactly("r_7{v=60}", "r_9999{v=51}");
      assertThat(((CompiledProgram) program).classes()).hasSize(1);
    }
  }

  @Test
  void queriesThatAreAddedOneByOneKeepTheirOwnConstants() {
    try (Rig rig = new Rig(Rig.STREAM)) {
      Query one = rig.engine.query("SELECT 'one' AS rule FROM s WHERE v = 1");
      List<String> ones = Collected.from(one);
      List<String> twos =
          Collected.from(rig.engine.query("SELECT 'two' AS rule FROM s WHERE v = 2"));

      rig.send("1@1 2@2");
      one.close();
      rig.send("1@3 2@4");

      assertThat(ones).containsExactly("{rule=one}");
      assertThat(twos).containsExactly("{rule=two}", "{rule=two}");
    }
  }

  @Test
  void anUndeployedQueryGivesNothing() {
    record Letter(String text) {}
    try (Engine engine = Millrace.newEngine()) {
      Input<Letter> letters = engine.registerStream("s", Letter.class);
      Program program =
          engine.compile("ISTREAM(SELECT COUNT(*) AS n, MAX(text) AS top FROM s [ROWS 2])");

      Deployment deployment = engine.deploy(program);
      List<String> counts = Collected.from(deployment.queries().get(0));

      Stream.of("a", "b", "c").map(Letter::new).forEach(letters::send);
      deployment.close();
      letters.send(new Letter("d"));

      assertThat(counts).containsExactly("{n=1, top=a}", "{n=2, top=b}", "{n=2, top=c}");
    }
  }
}
