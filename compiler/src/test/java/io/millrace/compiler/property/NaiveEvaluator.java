package io.millrace.compiler.property;

import static java.util.Comparator.comparingLong;

import io.millrace.api.Ending;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out a scenario's results by running each query anew, on SQLite, at every instant. */
final class NaiveEvaluator implements AutoCloseable {
  private final Database database = new Database("jdbc:sqlite::memory:");
  private final Map<String, List<Change>> known = new HashMap<>();
  private final Scenario scenario;
  private final long end;

  NaiveEvaluator(Scenario scenario) throws SQLException {
    this.scenario = scenario;
    end = scenario.ending() == Ending.DRAIN ? Long.MAX_VALUE : scenario.lastTime();
    database.run("PRAGMA case_sensitive_like = ON");
  }

  /** The source's changes, in the order in which its readers see them. */
  List<Change> changes(Source source) throws SQLException {
    if (!known.containsKey(source.name())) {
      known.put(
          source.name(), source instanceof Definition query ? evaluate(query) : input(source));
    }
    return known.get(source.name());
  }

  private List<Change> input(Source feed) {
    return scenario.arrivals().stream()
        .filter(arrival -> arrival.feed() == feed)
        .map(Arrival::change)
        .sorted(comparingLong(Change::time))
        .toList();
  }

  private List<Change> evaluate(Definition query) throws SQLException {
    Map<Contents, List<Contents.Held>> held = new LinkedHashMap<>();
    NavigableSet<Long> instants = new TreeSet<>();
    for (Reading reading : query.body().readings()) {
      Contents contents = new Contents(reading, changes(reading.source()), end);
      contents.instants().forEach(instants::add);
      String columns = String.join(", ", Term.names(reading.source().columns()));
      database.run("CREATE TABLE " + reading.table() + " (instant, position, " + columns + ")");
      held.put(
          contents, reading.source().shape() == Source.Shape.TABLE ? contents.at(0) : List.of());
      load(reading, held.get(contents));
    }
    List<Change> output = new ArrayList<>();
    List<List<@Nullable Object>> relation = List.of();
    boolean hasBegun = false;
    for (long now : instants) {
      Map<Contents, List<Contents.Held>> earlier = Map.copyOf(held);
      boolean triggered = advance(held, now);
      hasBegun |= !held.equals(earlier);
      if (!hasBegun) {
        continue;
      }
      List<List<@Nullable Object>> before = relation;
      relation = database.run(query.body().plain());
      if (query.shape() == Source.Shape.SORTED) {
        relation.sort(NaiveEvaluator::compareRows);
      }
      output.addAll(report(query.operator(), now, before, relation, triggered));
    }
    if (query.operator() == Definition.Operator.AT_END) {
      List<List<@Nullable Object>> last = hasBegun ? relation : database.run(query.body().plain());
      last.forEach(row -> output.add(new Change(Change.BEFORE_TIME, false, row)));
    }
    return output;
  }

  /** Brings every table up to an instant, and returns whether RSTREAM reports then. */
  private boolean advance(Map<Contents, List<Contents.Held>> held, long now) throws SQLException {
    boolean triggered = false;
    for (Map.Entry<Contents, List<Contents.Held>> entry : held.entrySet()) {
      Contents contents = entry.getKey();
      List<Contents.Held> after = contents.at(now);
      List<Contents.Held> before = entry.setValue(after);
      triggered |= contents.triggers(now, before, after);
      if (!after.equals(before)) {
        load(contents.reading(), after);
      }
    }
    return triggered;
  }

  private void load(Reading reading, List<Contents.Held> rows) throws SQLException {
    String places = ", ?".repeat(reading.source().columns().size());
    database.run("DELETE FROM " + reading.table());
    for (Contents.Held held : rows) {
      List<@Nullable Object> values = new ArrayList<>(List.of(held.time(), held.position()));
      values.addAll(held.row());
      database.run(
          "INSERT INTO " + reading.table() + " VALUES (?, ?" + places + ")", values.toArray());
    }
  }

  private static List<Change> report(
      Definition.Operator operator,
      long now,
      List<List<@Nullable Object>> before,
      List<List<@Nullable Object>> after,
      boolean triggered) {
    List<List<@Nullable Object>> lost = Change.minus(before, after);
    List<List<@Nullable Object>> given =
        switch (operator) {
          case CHANGELOG, ISTREAM -> Change.minus(after, before);
          case DSTREAM -> lost;
          case AT_END -> List.of();
          case RSTREAM -> triggered ? after : List.of();
        };
    List<Change> changes = new ArrayList<>();
    if (operator == Definition.Operator.CHANGELOG) {
      lost.forEach(row -> changes.add(new Change(now, true, row)));
    }
    given.forEach(row -> changes.add(new Change(now, false, row)));
    return changes;
  }

  private static int compareRows(List<@Nullable Object> left, List<@Nullable Object> right) {
    Comparator<Object> values =
        (a, b) ->
            a instanceof Number number
                ? Double.compare(number.doubleValue(), ((Number) b).doubleValue())
                : a.toString().compareTo(b.toString());
    return Arrays.compare(left.toArray(), right.toArray(), Comparator.nullsLast(values));
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }
}
