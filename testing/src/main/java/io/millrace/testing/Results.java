package io.millrace.testing;

import io.millrace.api.Query;
import io.millrace.api.Row;
import io.millrace.runtime.value.ValueException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the rows that queries give, and compares them with a script's {@code <} lines. */
final class Results {
  private static final Pattern EXPECTED =
      Pattern.compile(
          "(?sU)(?:(?<query>\\w+): +)?(?:@(?<time>\\S+) +)?(?:(?<sign>[-+]) +)?(?<values>.*)");

  /** The time and the sign are empty, or end with a space. */
  private record Result(Query query, String time, String sign, String values) {
    /** The rows of one batch have no order. */
    boolean sharesBatchWith(Result other) {
      return query.equals(other.query) && time.equals(other.time) && sign.equals(other.sign);
    }
  }

  private final List<Query> queries = new ArrayList<>();
  private final List<Result> actual = new ArrayList<>();

  void listenTo(Query query) {
    queries.add(query);
    query.subscribeToChanges(Row.class, change -> actual.add(resultOf(query, change.row())));
  }

  private static Result resultOf(Query query, Row row) {
    String sign = !query.isChangelog() ? "" : row.isRetraction() ? "- " : "+ ";
    List<@Nullable Object> values = new ArrayList<>();
    row.columns().forEach(column -> values.add(row.get(values.size())));
    return new Result(query, at(row.time()), sign, Values.formatRow(row.columns(), values));
  }

  private static String at(Instant time) {
    return "@" + Values.format(time) + " ";
  }

  private Result parse(String text) {
    Matcher parts = EXPECTED.matcher(text);
    if (!parts.matches()) {
      throw new ValueException("write < QUERY: @TIME VALUES");
    }
    Query query = query(parts.group("query"));
    return new Result(
        query,
        parts.group("time") == null ? "" : at(Values.parseTime(parts.group("time"))),
        parts.group("sign") == null ? "" : parts.group("sign") + " ",
        Values.formatRow(query.columns(), Values.parseRow(query.columns(), parts.group("values"))));
  }

  private Query query(@Nullable String name) {
    return queries.stream()
        .filter(query -> name == null || query.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            new ValueException(
                "there is no such query; the queries are "
                    + queries.stream().map(Query::name).toList()));
  }

  /** The lines must list every row since the last check. With none, the place is the heading. */
  void check(List<Line> lines, Line heading) {
    boolean isOrdered = lines.stream().anyMatch(line -> line.body().equals("in order"));
    Map<Query, Boolean> isTimeless = new HashMap<>();
    List<Result> expected = new ArrayList<>();
    for (Line line : lines) {
      if (!line.body().equals("in order") && !line.body().equals("nothing")) {
        Result row = line.read(() -> parse(line.body()));
        if (isTimeless.computeIfAbsent(row.query(), _ -> row.time().isEmpty())
            != row.time().isEmpty()) {
          throw line.mistake("give a time to all of a query's rows here, or to none");
        }
        expected.add(row);
      }
    }
    actual.replaceAll(row ->
        isTimeless.getOrDefault(row.query(), false)
            ? new Result(row.query(), "", row.sign(), row.values())
            : row);
    List<String> wanted = text(expected, isOrdered);
    List<String> found = text(actual, isOrdered);
    if (!wanted.equals(found)) {
      String summary =
          "the rows differ: %d expected, %d found".formatted(wanted.size(), found.size());
      throw new Mismatch(lines.isEmpty() ? heading : lines.get(0), summary, wanted, found);
    }
    actual.clear();
  }

  private List<String> text(List<Result> rows, boolean isOrdered) {
    List<Result> sorted = new ArrayList<>(rows);
    sorted.sort(Comparator.comparing(row -> row.query().name()));
    int start = 0;
    for (int end = 1; end <= sorted.size() && !isOrdered; end++) {
      if (end == sorted.size() || !sorted.get(end).sharesBatchWith(sorted.get(start))) {
        sorted.subList(start, end).sort(Comparator.comparing(Result::values));
        start = end;
      }
    }
    return sorted.stream().map(this::text).toList();
  }

  private String text(Result row) {
    String query = queries.size() == 1 ? "" : row.query().name() + ": ";
    return "< " + query + row.time() + row.sign() + row.values();
  }
}
