package io.millrace.compiler.pattern;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A MATCH_RECOGNIZE, as text and as meaning.
 *
 * @param subset the variables of the subset U
 * @param skipTo what AFTER MATCH SKIP TO FIRST or LAST names
 * @param seconds the span of the limit
 * @param numbers whether MATCH_NUMBER follows the other measures
 */
record Clause(
    boolean isPartitioned,
    Regex pattern,
    List<String> subset,
    Map<String, Condition> definitions,
    List<Measure> measures,
    boolean numbers,
    Output output,
    Skip skip,
    Name skipTo,
    Limit limit,
    int seconds,
    boolean skipsRows) {

  /** A variable, a subset or, with no text, all rows. */
  record Name(String text, List<String> variables) {
    String dot(String column) {
      return text.isEmpty() ? column : text + "." + column;
    }
  }

  record Term(String sql, Function<Mapping, @Nullable Double> value) {}

  record Condition(String sql, Predicate<Mapping> isTrue) {}

  record Measure(Term term, boolean isFinal) {}

  enum Output {
    ONE_ROW_PER_MATCH,
    ALL_ROWS_PER_MATCH,
    ALL_ROWS_PER_MATCH_OMIT_EMPTY_MATCHES,
    ALL_ROWS_PER_MATCH_WITH_UNMATCHED_ROWS
  }

  enum Skip {
    PAST_LAST_ROW,
    TO_NEXT_ROW,
    TO_FIRST,
    TO_LAST;

    boolean hasTarget() {
      return this == TO_FIRST || this == TO_LAST;
    }
  }

  enum Limit {
    NONE,
    WITHIN,
    WITHIN_INCLUSIVE,
    DURATION
  }

  /** Selects the partition, the row's bit if all rows come out, and the measures. */
  String sql() {
    return "SELECT "
        + (isPartitioned ? "k, " : "")
        + (output == Output.ONE_ROW_PER_MATCH ? "" : "bit, ")
        + IntStream.range(0, measures.size()).mapToObj(i -> "m" + i).collect(joining(", "))
        + (numbers ? ", number" : "")
        + (" FROM s MATCH_RECOGNIZE (" + (isPartitioned ? "PARTITION BY k" : ""))
        + IntStream.range(0, measures.size())
            .mapToObj(this::measure)
            .collect(joining(", ", "\n  MEASURES ", numbers ? ", MATCH_NUMBER() AS number" : ""))
        + ("\n  " + words(output))
        + (" AFTER MATCH SKIP " + words(skip) + (skip.hasTarget() ? " " + skipTo.text : ""))
        + ("\n  PATTERN (" + pattern.sql() + ")")
        + (limit == Limit.NONE ? "" : " " + words(limit) + " " + seconds + " SECONDS")
        + (skipsRows ? " SKIP UNMATCHED ROWS" : "")
        + ("\n  SUBSET U = (" + String.join(", ", subset) + ")")
        + definitions.entrySet().stream()
            .map(each -> each.getKey() + " AS " + each.getValue().sql)
            .collect(joining(", ", definitions.isEmpty() ? "" : "\n  DEFINE ", ");"));
  }

  private String measure(int index) {
    Measure measure = measures.get(index);
    return (measure.isFinal ? "FINAL " : "") + measure.term.sql + " AS m" + index;
  }

  private static String words(Enum<?> constant) {
    return constant.name().replace('_', ' ');
  }
}
