package io.millrace.compiler.property;

import static java.util.Comparator.comparingLong;

import io.millrace.api.Ending;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Works out a scenario's results by running each query anew, on SQLite, at every instant. */
final class NaiveEvaluator implements AutoCloseable {
  private final Database database = new Database("jdbc:sqlite::memory:");
  private final Map<String, List<Change>> known = new HashMap<>();
  private final Scenario scenario;
  private final long present;
  private final long end;

  /** The output of a query, whose clock the views that it reads share. */
  static List<Change> evaluate(Scenario scenario, Source query) throws SQLException {
    try (NaiveEvaluator evaluator = new NaiveEvaluator(scenario, query)) {
      return evaluator.changes(query);
    }
  }

  private NaiveEvaluator(Scenario scenario, Source query) throws SQLException {
    this.scenario = scenario;
    present = lastTimes(query).max().orElse(scenario.lastTime());
    end = scenario.ending() == Ending.DRAIN ? Long.MAX_VALUE : present;
    database.run("PRAGMA case_sensitive_like = ON");
    database.run("CREATE TABLE pane (window_start, window_end, key0, key1)");
  }

  /** Where the clock of each stream or relation behind a source stops. */
  private LongStream lastTimes(Source source) throws SQLException {
    if (source instanceof Retimed retimed) {
      return retimed.column().isPresent()
          ? changes(retimed).stream().mapToLong(Change::time)
          : lastTimes(retimed.source()).map(time -> time + retimed.shift());
    } else if (source instanceof Definition query) {
      LongStream.Builder times = LongStream.builder();
      for (Reading reading : query.body().readings()) {
        lastTimes(reading.source()).forEach(times);
        if (reading.clip().isPresent()) {
          lastTimes(reading.clip().get().other()).forEach(times);
        }
      }
      return times.build();
    }
    return source.shape() == Source.Shape.TABLE
        ? LongStream.empty()
        : LongStream.of(scenario.lastTime());
  }

  /** The source's changes, in the order in which its readers see them. */
  private List<Change> changes(Source source) throws SQLException {
    if (!known.containsKey(source.name())) {
      known.put(source.name(), workOut(source));
    }
    return known.get(source.name());
  }

  private List<Change> workOut(Source source) throws SQLException {
    if (source instanceof Retimed retimed) {
      return evaluate(scenario, retimed.source()).stream()
          .map(retimed::move)
          .sorted(comparingLong(Change::time))
          .toList();
    } else if (!(source instanceof Definition)) {
      return input(source);
    }
    Definition query = (Definition) source;
    List<Contents> readings = new ArrayList<>();
    for (Reading reading : query.body().readings()) {
      List<Change> edges =
          reading.clip().isPresent() ? changes(reading.clip().get().other()) : List.of();
      readings.add(new Contents(reading, changes(reading.source()), edges, end));
      String columns = String.join(", ", Term.names(reading.source().columns()));
      database.run("CREATE TABLE " + reading.table() + " (instant, position, " + columns + ")");
    }
    List<Change> output =
        switch (query.operator()) {
          case REPORT -> eachWindow(query, readings);
          case BATCH -> batch(query, readings);
          default -> eachInstant(query, readings);
        };
    Comparator<Change> byTime = comparingLong(Change::time);
    boolean isSorted = query.shape() == Source.Shape.SORTED;
    output.sort(isSorted ? byTime.thenComparing(Change::row, NaiveEvaluator::compareRows) : byTime);
    return output;
  }

  private List<Change> eachWindow(Definition query, List<Contents> readings) throws SQLException {
    Set<Reporting.Pane> panes = new LinkedHashSet<>();
    for (Reading reading : query.body().readings()) {
      if (reading.opensWindows()) {
        panes.addAll(reading.reporting().orElseThrow().panes(changes(reading.source()), present));
      }
    }
    List<Change> output = new ArrayList<>();
    for (Reporting.Pane pane : panes) {
      Object[] key = Arrays.copyOf(pane.key().toArray(), 2);
      database.run("DELETE FROM pane");
      database.run(
          "INSERT INTO pane VALUES (?, ?, ?, ?)", pane.start(), pane.end(), key[0], key[1]);
      for (Contents contents : readings) {
        Reading reading = contents.reading();
        load(
            reading,
            reading.reporting().isPresent()
                ? reading.reporting().get().held(changes(reading.source()), pane)
                : contents.at(pane.end() - 1));
      }
      database
          .run(query.body().plain())
          .forEach(row -> output.add(new Change(pane.end() - 1, false, row)));
    }
    return output;
  }

  private List<Change> batch(Definition query, List<Contents> readings) throws SQLException {
    long stop = end;
    for (Contents contents : readings) {
      load(contents.reading(), contents.at(Long.MAX_VALUE));
      stop = contents.instants().reduce(stop, Math::max);
    }
    List<Change> output = new ArrayList<>();
    for (List<@Nullable Object> row : database.run(query.body().plain())) {
      if (row.get(0) instanceof Long time && time <= stop) {
        output.add(new Change(time, false, row.subList(1, row.size())));
      }
    }
    return output;
  }

  /** The multiples of a period, from the first change to the last, or to the last input. */
  private NavigableSet<Long> samples(long every, List<Contents> readings, Set<Long> instants) {
    List<Long> changing =
        instants.stream()
            .filter(now -> readings.stream().anyMatch(one -> !one.at(now).equals(one.at(now - 1))))
            .toList();
    NavigableSet<Long> samples = new TreeSet<>();
    if (!changing.isEmpty()) {
      long last = Math.max(present, changing.getLast());
      LongStream.iterate(
              Window.roundUp(changing.get(0), every), at -> at < last + every, at -> at + every)
          .forEach(samples::add);
    }
    return samples;
  }

  private List<Change> input(Source feed) {
    return scenario.arrivals().stream()
        .filter(arrival -> arrival.feed() == feed)
        .map(Arrival::change)
        .sorted(comparingLong(Change::time))
        .toList();
  }

  private List<Change> eachInstant(Definition query, List<Contents> readings) throws SQLException {
    Map<Contents, List<Contents.Held>> held = new LinkedHashMap<>();
    NavigableSet<Long> instants = new TreeSet<>();
    for (Contents contents : readings) {
      Reading reading = contents.reading();
      contents.instants().forEach(instants::add);
      held.put(
          contents, reading.source().shape() == Source.Shape.TABLE ? contents.at(0) : List.of());
      load(reading, held.get(contents));
    }
    List<Change> output = new ArrayList<>();
    List<List<@Nullable Object>> relation = List.of();
    boolean hasBegun = false;
    boolean isSampled = query.every() > 0;
    for (long now : isSampled ? samples(query.every(), readings, instants) : instants) {
      Map<Contents, List<Contents.Held>> earlier = Map.copyOf(held);
      boolean triggered = advance(held, now) || isSampled;
      hasBegun |= isSampled || !held.equals(earlier);
      if (!hasBegun) {
        continue;
      }
      List<List<@Nullable Object>> before = relation;
      relation = database.run(query.body().plain());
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
          case AT_END, REPORT, BATCH -> List.of();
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
