package io.millrace.compiler.script;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Query;
import io.millrace.api.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the rows that queries give, and compares them with a script's {@code <} lines. */
final class Results {
  private static final Pattern EXPECTED =
      Pattern.compile(
          "(?:(?<query>\\w+): )?(?:@(?<time>\\S+) +)?(?:(?<sign>[-+]) +)?(?<values>.*)");

  private record Result(String query, String time, String sign, String values) {
    /** The rows of one batch have no order. */
    String batch() {
      return query + ": " + time + sign;
    }
  }

  private final List<Query> queries;
  private final List<Result> actual = new ArrayList<>();

  Results(List<Query> queries) {
    this.queries = queries;
    for (Query query : queries) {
      query.subscribeToChanges(Row.class, change -> actual.add(resultOf(query, change.row())));
    }
  }

  private static Result resultOf(Query query, Row row) {
    String sign = !query.isChangelog() ? "" : row.isRetraction() ? "- " : "+ ";
    List<@Nullable Object> values = new ArrayList<>();
    row.columns().forEach(column -> values.add(row.get(values.size())));
    return new Result(query.name(), "@" + row.time() + " ", sign, Values.format(values));
  }

  private Result parse(String line) {
    Matcher parts = EXPECTED.matcher(line);
    assertThat(parts.matches()).as(line).isTrue();
    String name = requireNonNullElse(parts.group("query"), queries.get(0).name());
    Query query = queries.stream().filter(q -> q.name().equals(name)).findAny().orElseThrow();
    return new Result(
        name,
        parts.group("time") == null ? "" : "@" + Values.parseTime(parts.group("time")) + " ",
        parts.group("sign") == null ? "" : parts.group("sign") + " ",
        Values.format(Values.parseRow(query.columns(), parts.group("values"))));
  }

  /** The lines must list every row since the last check. */
  void check(List<String> lines) {
    boolean isOrdered = lines.contains("in order");
    List<Result> expected =
        lines.stream()
            .filter(line -> !line.equals("in order") && !line.equals("nothing"))
            .map(this::parse)
            .toList();
    if (expected.stream().anyMatch(row -> row.time().isEmpty())) {
      actual.replaceAll(row -> new Result(row.query(), "", row.sign(), row.values()));
    }
    assertThat(text(actual, isOrdered)).isEqualTo(text(expected, isOrdered));
    actual.clear();
  }

  private static String text(List<Result> rows, boolean isOrdered) {
    List<Result> sorted = new ArrayList<>(rows);
    sorted.sort(Comparator.comparing(Result::query));
    int start = 0;
    for (int end = 1; end <= sorted.size() && !isOrdered; end++) {
      if (end == sorted.size() || !sorted.get(end).batch().equals(sorted.get(start).batch())) {
        sorted.subList(start, end).sort(Comparator.comparing(Result::values));
        start = end;
      }
    }
    return sorted.stream().map(row -> row.batch() + row.values()).collect(joining("\n"));
  }
}
