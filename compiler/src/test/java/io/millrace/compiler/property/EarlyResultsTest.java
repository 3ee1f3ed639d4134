package io.millrace.compiler.property;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ending;
import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** EMIT EARLY and EMIT ON TIME, against the final results of the naive evaluator. */
class EarlyResultsTest {
  private static final String EARLY = "early";
  private static final String ON_TIME = "on_time";

  /** The output so far is compared after every so many rows. */
  private static final int STRIDE = 7;

  @Property(seed = "11", tries = 50)
  void reportingWindowsNetToTheirFinalResults(@ForAll("anyReport") Scenario scenario)
      throws Exception {
    EngineRun run = play(scenario, EARLY, ON_TIME);
    List<Change> expected = evaluate(scenario);
    for (String query : List.of(EARLY, ON_TIME)) {
      List<Change> output = run.outputs.get(query);
      checkRetractions(output, change -> new Change(change.time(), false, change.row()));
      RandomQueryTest.compare(query, expected, net(output));
    }
  }

  @Provide
  Arbitrary<Scenario> anyReport() {
    Set<Feature> features = Feature.withEventTime();
    return Drawn.by(choices -> Scenario.draw(choices, features, p -> p.drawReport(2)));
  }

  @Property(seed = "12", tries = 25)
  void reportingWindowsDoNotWaitForTheWatermark(@ForAll("reportOfInputs") Scenario scenario)
      throws Exception {
    EngineRun run = play(scenario, EARLY, ON_TIME);
    for (int sent = 1; sent <= scenario.arrivals().size(); sent += STRIDE) {
      Scenario sofar = scenario.upTo(sent, Ending.DRAIN);
      List<Change> all = evaluate(sofar);
      RandomQueryTest.compare(EARLY + " after " + sent, all, net(run.outputAfter(EARLY, sent)));
      long greatest = greatestTimeRead(sofar);
      List<Change> ended = all.stream().filter(row -> row.time() < greatest).toList();
      RandomQueryTest.compare(
          ON_TIME + " after " + sent, ended, net(run.outputAfter(ON_TIME, sent)));
    }
  }

  private static long greatestTimeRead(Scenario scenario) {
    List<Source> read = query(scenario).body().readings().stream().map(Reading::source).toList();
    return scenario.arrivals().stream()
        .filter(arrival -> read.contains(arrival.feed()))
        .mapToLong(arrival -> arrival.change().time())
        .max()
        .orElse(Change.BEFORE_TIME);
  }

  /** A window that is empty, or that meets a relation, has no result until the watermark comes. */
  @Provide
  Arbitrary<Scenario> reportOfInputs() {
    Set<Feature> features =
        EnumSet.of(
            Feature.JOINS, Feature.SUBQUERIES, Feature.RANKING, Feature.SELECTIVE_AGGREGATES);
    return Drawn.by(choices -> Scenario.draw(choices, features, p -> p.drawReport(0)))
        .filter(scenario ->
            query(scenario).body().readings().stream()
                .allMatch(one -> one.reporting().filter(w -> !w.includesEmpty()).isPresent()))
        .map(Scenario::withoutHeartbeats);
  }

  @Property(seed = "13", tries = 40)
  void anyQueryOnOneStreamNetsToItsFinalResults(@ForAll("oneStream") Scenario scenario)
      throws Exception {
    EngineRun run = play(scenario, EARLY);
    List<Change> output = run.outputs.get(EARLY);
    checkRetractions(output, change -> new Change(0, false, change.row()));
    RandomQueryTest.compare(EARLY, evaluate(scenario), net(output));
    Definition query = query(scenario);
    if (query.every() == 0
        && query.body().readings().stream().allMatch(EarlyResultsTest::isPrompt)) {
      for (int sent = 1; sent <= scenario.arrivals().size(); sent += STRIDE) {
        Scenario sofar = scenario.upTo(sent, Ending.AT_LAST_ROW);
        Predicate<Change> isDue = change -> change.time() <= sofar.lastTime();
        RandomQueryTest.compare(
            EARLY + " after " + sent,
            evaluate(sofar).stream().filter(isDue).toList(),
            net(run.outputAfter(EARLY, sent)).stream().filter(isDue).toList());
      }
    }
  }

  /** The other windows can lose a row in the instant in which it came, and may wait for that. */
  private static boolean isPrompt(Reading reading) {
    return reading.source() == Feed.S
        && reading.clip().isEmpty()
        && !(reading.window() instanceof Lifetimes.RangeOn);
  }

  @Provide
  Arbitrary<Scenario> oneStream() {
    Set<Feature> features =
        EnumSet.of(
            Feature.EVENT_TIME,
            Feature.SUBQUERIES,
            Feature.RANKING,
            Feature.ANALYTICS,
            Feature.SELECTIVE_AGGREGATES);
    return Drawn.by(choices -> Scenario.draw(choices, features, RandomProgram::drawQuery))
        .filter(scenario -> scenario.lateness() == 0 && scenario.feeds().equals(Set.of(Feed.S)))
        .filter(scenario -> query(scenario).operator() != Definition.Operator.AT_END)
        .filter(scenario -> query(scenario).operator() != Definition.Operator.REPORT);
  }

  private static Definition query(Scenario scenario) {
    return scenario.queries().getLast();
  }

  /** Runs the last query once more under each of these names, with the EMIT that it stands for. */
  private static EngineRun play(Scenario scenario, String... names) throws IOException {
    String body = query(scenario).body().cql();
    String copies =
        Stream.of(names)
            .map(n -> "CREATE QUERY %s AS %s EMIT %s;\n".formatted(n, body, n.replace('_', ' ')))
            .collect(joining());
    EngineRun run = EngineRun.play(scenario.with(copies));
    assertThat(run.rejections).isEmpty();
    return run;
  }

  private static List<Change> evaluate(Scenario scenario) throws SQLException {
    return NaiveEvaluator.evaluate(scenario, query(scenario));
  }

  /** What is left when each + cancels a - of the same row and time. */
  private static List<Change> net(List<Change> output) {
    List<Change> changes = output.stream().map(Change::withCanonicalValues).toList();
    return Change.minus(
        changes,
        changes.stream().map(c -> new Change(c.time(), !c.isRetraction(), c.row())).toList());
  }

  private static void checkRetractions(List<Change> output, UnaryOperator<Change> identity) {
    Map<Change, Integer> held = new HashMap<>();
    for (Change change : output) {
      assertThat(held.merge(identity.apply(change), change.isRetraction() ? -1 : 1, Integer::sum))
          .as("%s comes after its + row in %s", change, output)
          .isNotNegative();
    }
  }
}
