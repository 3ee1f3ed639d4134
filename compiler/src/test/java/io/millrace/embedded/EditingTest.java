package io.millrace.embedded;

import static io.millrace.embedded.Rig.STREAM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.api.Row;
import io.millrace.api.StateChange;
import io.millrace.api.StateChange.Kind;
import io.millrace.api.Subscription;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each edit is made live, and across a restart. */
class EditingTest {
  private static final String DECLARATIONS =
      STREAM + "; CREATE TABLE t (ts TIMESTAMP, k VARCHAR PRIMARY KEY, v INT); ";
  private static final String BEFORE = "a:30@1 b:5@2 a:30@3 c:70@4 b:6@4";
  private static final String AFTER = "a:20@5 b:50@6 c:1@12 a:2@25 b:90@70";
  private static final String SUMS = "SELECT k, SUM(v) AS total FROM s [RANGE 60] GROUP BY k";

  /** One program, and then another in its place. */
  private static final class Edit implements AutoCloseable {
    final Program edited;
    final boolean isLive;
    final Engine engine;
    private final Rig first;
    private final Deployment deployment;

    Edit(String before, String after, boolean isLive) throws IOException {
      this.isLive = isLive;
      edited = Millrace.compile(DECLARATIONS + after);
      first = begin(before);
      deployment = first.deployment;
      engine =
          isLive
              ? first.engine
              : Millrace.newEngine(new EngineOptions().threadConfined().onWarning(warning -> {}));
      if (!isLive) {
        engine.restore(new ByteArrayInputStream(first.checkpoint()));
      }
    }

    List<StateChange> preview(Bindings bindings) {
      List<StateChange> changes =
          isLive ? deployment.preview(edited, bindings) : engine.preview(edited, bindings);
      return changes.stream().filter(change -> change.name().length() > 1).toList();
    }

    Deployment apply(Bindings bindings) {
      if (!isLive) {
        return engine.deploy(edited, bindings);
      }
      deployment.replace(edited, bindings);
      return deployment;
    }

    @Override
    public void close() {
      engine.close();
      first.close();
    }
  }

  private static Rig begin(String queries) {
    Rig rig = new Rig(DECLARATIONS + queries);
    rig.send("t", "a:1@0 b:2@0 c:3@0");
    rig.send(BEFORE);
    return rig;
  }

  private static Stream<Arguments> bothWays(String[]... edits) {
    return Stream.of(edits)
        .flatMap(edit -> Stream.of(true, false).map(isLive -> arguments(edit[0], edit[1], isLive)));
  }

  private static String[] edit(String before, String part, String replacement) {
    assertThat(before).contains(part);
    return new String[] {before, before.replace(part, replacement)};
  }

  static Stream<Arguments> editsOfRelations() {
    String rows = "SELECT k, v FROM s [ROWS 4]";
    String join = "SELECT a.k, b.v FROM s [RANGE 9] a JOIN s [ROWS 3] b ON a.k = b.k";
    return bothWays(
        edit(SUMS + " HAVING SUM(v) > 100", "100", "10"),
        edit(SUMS + " HAVING SUM(v) > 10", "10", "65"),
        edit(SUMS, "SUM(v) AS total", "SUM(v) * 2 AS total"),
        edit(SUMS, "k, SUM(v) AS total", "SUM(v) AS total, k AS name"),
        edit(SUMS, "k, SUM(v) AS total", "AVG(v) AS mean"),
        edit(SUMS, "GROUP BY k", "GROUP BY k ORDER BY total DESC LIMIT 1"),
        edit(SUMS + " ORDER BY total LIMIT 1", "LIMIT 1", "LIMIT 2"),
        edit(SUMS.replace("total", "total, MAX(v) AS most"), ", MAX(v) AS most", ""),
        edit(SUMS.replace("RANGE 60", "RANGE 20 SLIDE 2") + " HAVING SUM(v) > 40", "40", "4"),
        edit(rows + " WHERE v > 50", "50", "5"),
        edit(rows, "k, v", "v + 1 AS w"),
        edit(rows, "k, v", "DISTINCT k"),
        edit(rows, "k, v FROM s [ROWS 4]", "k, COUNT(DISTINCT v) AS n FROM s [ROWS 4] GROUP BY k"),
        edit(join, "a.k, b.v", "b.v - 1 AS w"),
        edit("SELECT COUNT(*) AS n FROM s [ROWS 4] WHERE v > 5", "5", "500"),
        edit("SELECT k, v FROM t", "k, v", "SUM(v) AS total"));
  }

  @ParameterizedTest
  @MethodSource("editsOfRelations")
  void anEditedRelationIsWhatItWouldHaveBeenAllAlong(String before, String after, boolean isLive)
      throws IOException {
    try (Edit edit = new Edit(before, after, isLive);
        Rig unedited = begin(after)) {
      assertThat(edit.preview(new Bindings()))
          .extracting(StateChange::kind)
          .containsExactly(Kind.KEPT);
      Query query = edit.apply(new Bindings()).query("q1");
      for (String row : AFTER.split(" ", -1)) {
        Rig.send(edit.engine, "s", row);
        unedited.send(row);
        assertThat(contents(query)).as(row).isEqualTo(contents(unedited.deployment.query("q1")));
      }
    }
  }

  private static List<String> contents(Query query) {
    return query.snapshot(Row.class).stream()
        .map(row -> IntStream.range(0, row.columns().size()).mapToObj(row::get).toList().toString())
        .sorted()
        .toList();
  }

  static Stream<Arguments> editsOfStreams() {
    String tumbling = "SELECT k, SUM(v) AS total FROM s [TUMBLE 10] GROUP BY k";
    String pattern =
        "SELECT * FROM s MATCH_RECOGNIZE (PARTITION BY k MEASURES a.v AS a, b.v AS b PATTERN (a b c))";
    return bothWays(
        edit(tumbling + " HAVING SUM(v) > 75", "75", "62"),
        edit(
            "SELECT k, MEDIAN(v) AS m FROM s [HOP 10 EVERY 2] GROUP BY k HAVING MEDIAN(v) > 75",
            "75",
            "20"),
        edit(tumbling, "SUM(v) AS total", "AVG(v) AS mean, window_start"),
        edit(tumbling + " ORDER BY total LIMIT 1", "LIMIT 1", "LIMIT 2"),
        edit(
            "SELECT k, MEDIAN(v) AS m, COUNT(DISTINCT v) AS n FROM s [TUMBLE 10] GROUP BY k",
            "MEDIAN(v) AS m,",
            "MEDIAN(v) + 1 AS m,"),
        edit(
            "SELECT k, SUM(v) AS total FROM s [PARTITION BY k SESSION 5] HAVING SUM(v) > 75",
            "75",
            "62"),
        edit(pattern, "a.v AS a, b.v AS b", "b.v + a.v AS total"),
        edit(
            "SELECT k, v, SUM(v) OVER (PARTITION BY k ROWS 2 PRECEDING) AS total FROM s QUALIFY total > 500",
            "500",
            "60"),
        edit("SELECT s.k, SUM(s.v) AS total FROM s [TUMBLE 10] GROUP BY s.k", "total", "sum"),
        edit("SELECT s.v FROM s JOIN t ON s.k = t.k", "s.v FROM", "s.v, t.v AS w FROM"),
        edit("ISTREAM(SELECT k, v FROM s [RANGE 9])", "k, v", "v"),
        edit("RSTREAM(SELECT k, v FROM s [ROWS 2])", "k, v", "-v AS w"),
        edit(
            "SELECT k, SUM(v) AS total FROM SHIFT(s, 2 SECONDS) [TUMBLE 10] GROUP BY k",
            "SUM(v)",
            "AVG(v)"));
  }

  @ParameterizedTest
  @MethodSource("editsOfStreams")
  void anEditedStreamGivesWhatItWouldHaveGivenFromThenOn(
      String before, String after, boolean isLive) throws IOException {
    try (Edit edit = new Edit(before, after, isLive);
        Rig unedited = begin(after)) {
      assertThat(edit.preview(new Bindings()))
          .extracting(StateChange::kind)
          .containsExactly(Kind.KEPT);
      List<String> results = Collected.from(edit.apply(new Bindings()).query("q1"));
      List<String> expected = unedited.results("q1");
      Rig.send(edit.engine, "s", AFTER);
      unedited.send(AFTER);
      assertThat(results).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  static Stream<Arguments> editsThatLoseState() {
    return bothWays(
        edit(
            SUMS,
            "k, SUM(v) AS total FROM s [RANGE 60] GROUP BY k",
            "SUM(v) AS total FROM s [RANGE 60]"),
        edit(SUMS, "60", "61"),
        edit(SUMS, "SUM", "MAX"),
        edit(SUMS, "GROUP BY", "WHERE v > 5 GROUP BY"),
        edit(SUMS, SUMS, "SELECT k FROM s"),
        edit("SELECT k FROM s [ROWS 4]", "k FROM", "k, v FROM"),
        edit(
            "SELECT k, SUM(v) AS total FROM s [TUMBLE 10] GROUP BY k EMIT EARLY",
            "SUM(v) AS",
            "-SUM(v) AS"));
  }

  @ParameterizedTest
  @MethodSource("editsThatLoseState")
  void anEditThatLosesStateWaitsForTheQueryToBeNamed(String before, String after, boolean isLive)
      throws IOException {
    try (Edit edit = new Edit(before, after, isLive);
        Rig fresh = new Rig(DECLARATIONS + after)) {
      assertThat(edit.preview(new Bindings()))
          .extracting(StateChange::kind)
          .containsExactly(Kind.REFUSED);
      assertThatThrownBy(() -> edit.apply(new Bindings()))
          .isInstanceOf(DeploymentException.class)
          .hasMessageContainingAll("the state of q1 cannot be kept", "reset q1");
      assertThat(edit.preview(new Bindings().reset("Q1")))
          .extracting(StateChange::kind)
          .containsExactly(Kind.RESET);
      List<String> results = Collected.from(edit.apply(new Bindings().reset("q1")).query("q1"));
      List<String> expected = fresh.results("q1");
      Rig.send(edit.engine, "s", AFTER);
      fresh.send(AFTER);
      assertThat(results).isNotEmpty().isEqualTo(expected);
    }
  }

  static Stream<Arguments> anAddedAndARemovedQuery() {
    String count = "CREATE QUERY gone AS SELECT COUNT(*) AS n FROM s; ";
    return bothWays(new String[] {count + SUMS, "SELECT MIN(v) AS least FROM s; " + SUMS});
  }

  @ParameterizedTest
  @MethodSource("anAddedAndARemovedQuery")
  void aQueryKeepsItsStateWhenOthersComeAndGo(String before, String after, boolean isLive)
      throws IOException {
    try (Edit edit = new Edit(before, after, isLive)) {
      assertThat(edit.preview(new Bindings()))
          .map(StateChange::toString)
          .containsExactly("q1: new", "q2: kept (it was q1)", "gone: dropped");
      Deployment deployment = edit.apply(new Bindings());
      Rig.send(edit.engine, "s", "a:20@5 a:0@6");
      assertThat(contents(deployment.query("q1"))).containsExactly("[20]");
      assertThat(contents(deployment.query("q2"))).containsExactly("[a, 80]", "[b, 11]", "[c, 70]");
    }
  }

  record Total(String k, long total) {}

  @Test
  void aChangelogsReadersGetTheCorrections() {
    try (Rig rig = begin(SUMS + " HAVING SUM(v) > 50")) {
      List<String> changes = new ArrayList<>();
      Query query = rig.deployment.query("q1");
      Subscription subscription =
          query.subscribeToChanges(
              Total.class,
              change ->
                  changes.add(
                      (change.isRetraction() ? "-" : "+")
                          + change.row().k()
                          + change.row().total()));
      rig.deployment.replace(
          rig.deployment.compile(DECLARATIONS + SUMS + " HAVING SUM(v) < 50"), new Bindings());
      rig.send("c:0@5");
      assertThat(changes).containsExactly("+a60", "-a60", "+b11");
      rig.deployment.replace(
          rig.deployment.compile(DECLARATIONS + SUMS.replace("60", "9")),
          new Bindings().reset("q1"));
      assertThat(changes).endsWith("+b11", "-b11");
      subscription.close();
      rig.send("a:1@6 a:1@7");
      assertThat(changes).hasSize(4);
      assertThat(contents(query)).containsExactly("[a, 1]");
    }
  }

  @Test
  void aParameterIsPartOfWhatItShapes() {
    Program program =
        Millrace.compile(
            STREAM + "; SELECT SUM(v) AS total FROM s [ROWS :size] HAVING SUM(v) > :floor");
    try (Engine engine = Millrace.newEngine()) {
      Deployment deployment =
          engine.deploy(program, new Bindings().parameter("size", 3).parameter("floor", 1));
      assertThat(
              deployment
                  .preview(program, new Bindings().parameter("size", "3").parameter("floor", 2))
                  .get(1))
          .hasToString("q1: kept (edited)");
      assertThat(
              deployment
                  .preview(program, new Bindings().parameter("size", 4).parameter("floor", 1))
                  .get(1)
                  .kind())
          .isEqualTo(Kind.REFUSED);
    }
  }

  @Test
  void aStreamKeepsItsHeldRowsWhenItGainsAColumnAndLosesItsLateness() throws IOException {
    String query = "SELECT ARRAY_AGG(v) AS v FROM s [TUMBLE 10]";
    try (Rig before = new Rig(STREAM + "LATENESS 1 HOUR", query)) {
      before.send("3@3 1@1");
      try (Rig after =
          new Rig(before.checkpoint(), STREAM.replace("v INT", "w DOUBLE, v INT"), query)) {
        after.send("4@4");
        List<Object> results = new ArrayList<>();
        after.deployment.query("q1").subscribe(Row.class, row -> results.add(row.get(0)));
        after.end();
        assertThat(results).containsExactly(List.of(1, 3, 4));
      }
    }
  }
}
