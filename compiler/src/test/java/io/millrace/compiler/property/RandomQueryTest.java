package io.millrace.compiler.property;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.millrace.compiler.Explanation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;

class RandomQueryTest {
  @Property(seed = "1")
  void queriesOverOneStream(@ForAll("oneStream") Scenario scenario) throws Exception {
    check(scenario);
  }

  @Provide
  Arbitrary<Scenario> oneStream() {
    return Drawn.by(choices -> Scenario.draw(choices, Set.of()));
  }

  @Property(seed = "2")
  void relationalQueries(@ForAll("relational") Scenario scenario) throws Exception {
    check(scenario);
  }

  @Provide
  Arbitrary<Scenario> relational() {
    return Drawn.by(choices -> Scenario.draw(choices, Feature.sharedWithDatabase()));
  }

  @Property(seed = "6")
  void eventTimeAlone(@ForAll("eventTime") Scenario scenario) throws Exception {
    check(scenario);
  }

  @Provide
  Arbitrary<Scenario> eventTime() {
    return Drawn.by(
        choices -> Scenario.draw(choices, EnumSet.of(Feature.EVENT_TIME, Feature.RETIMING)));
  }

  @Property(seed = "7", tries = 60)
  void eventTimeInRelationalQueries(@ForAll("combined") Scenario scenario) throws Exception {
    check(scenario);
  }

  @Provide
  Arbitrary<Scenario> combined() {
    return Drawn.by(choices -> Scenario.draw(choices, Feature.withEventTime()));
  }

  @Property(seed = "5", tries = 50)
  void nestedSubqueries(@ForAll("nested") Scenario scenario) throws Exception {
    check(scenario);
  }

  @Provide
  Arbitrary<Scenario> nested() {
    return Drawn.by(
        choices -> Scenario.draw(choices, EnumSet.of(Feature.SUBQUERIES, Feature.MANY_SUBQUERIES)));
  }

  @Property(seed = "4")
  void rewritesChangeNoResult(@ForAll("anything") Scenario scenario) throws IOException {
    EngineRun plain = EngineRun.play(scenario.withRewrites(false));
    EngineRun rewritten = EngineRun.play(scenario.withRewrites(true));
    rewritten.checkInShards();
    plain.outputs.forEach((query, output) ->
        compare(
            query,
            output.stream().map(Change::withCanonicalValues).toList(),
            rewritten.outputs.get(query)));
    if (plain.rejections.isEmpty() && !rewritten.rejections.isEmpty()) {
      // A hash key is worked out, and its failure reported, even for a row that meets no other.
      assertThat(
              Explanation.of(
                  scenario.text(), "", Explanation.Stage.LOGICAL, Explanation.Format.TEXT))
          .as("only a hash key explains %s", rewritten.rejections)
          .containsIgnoringCase("REPORT(");
    }
  }

  @Provide
  Arbitrary<Scenario> anything() {
    return Drawn.by(choices ->
        Scenario.draw(choices, EnumSet.complementOf(EnumSet.of(Feature.MANY_SUBQUERIES))));
  }

  static void check(Scenario scenario) throws IOException, SQLException {
    EngineRun run = EngineRun.play(scenario);
    assertThat(run.rejections).isEmpty();

    for (Definition query : scenario.queries()) {
      List<Change> output = run.outputs.get(query.name());
      if (output.stream().anyMatch(Change::isRetraction)) {
        checkChangelog(output);
      }

      compare(query.name(), NaiveEvaluator.evaluate(scenario, query), output);
    }
    if (scenario.rewrites()) {
      run.checkInShards();
    }
  }

  /** The evaluator's output is net, so an output that equals it is net too. */
  static void compare(String query, List<Change> expected, List<Change> output) {
    List<Change> actual = output.stream().map(Change::withCanonicalValues).toList();
    List<Change> missing = Change.minus(expected, actual);
    List<Change> extra = Change.minus(actual, expected);
    if (!missing.isEmpty() || !extra.isEmpty()) {
      fail("%s lacks %s%nand should not have %s%nin %s", query, missing, extra, actual);
    }
  }

  private static void checkChangelog(List<Change> output) {
    assertThat(output)
        .as("time goes forward, and - comes before +")
        .isSortedAccordingTo(comparingLong(Change::time).thenComparing(c -> !c.isRetraction()));
    List<List<@Nullable Object>> held = new ArrayList<>();
    for (Change change : output) {
      if (!change.isRetraction()) {
        held.add(change.row());
      } else if (!held.remove(change.row())) {
        fail("%s repeats no + row of %s", change, output);
      }
    }
  }
}
