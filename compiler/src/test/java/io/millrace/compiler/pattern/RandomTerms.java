package io.millrace.compiler.pattern;

import io.millrace.compiler.pattern.Clause.Condition;
import io.millrace.compiler.pattern.Clause.Measure;
import io.millrace.compiler.pattern.Clause.Name;
import io.millrace.compiler.pattern.Clause.Term;
import io.millrace.compiler.property.Choices;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Draws the expressions of DEFINE and MEASURES. */
final class RandomTerms {
  private final Choices choices;
  private final List<Name> names;
  private final Name all;

  /** The first of the names is that of all rows. */
  RandomTerms(Choices choices, List<Name> names) {
    this.choices = choices;
    this.names = names;
    all = names.get(0);
  }

  /** A condition that reads only the row in hand and those just before it. */
  Condition ofRow(Name own) {
    Name name = choices.of(own, all);
    Term value = column(name, choices.of("v", "w"));
    return compare(
        value,
        choices.oneIn(2) ? previous(name, "v", choices.of(1, 1, 2)) : constant(choices.of(1, 2)));
  }

  Condition ofMatch(Name own) {
    return choices.oneIn(2)
        ? compare(column(own, "v"), term())
        : compare(term(), choices.oneIn(3) ? term() : constant(choices.of(1, 2, 3)));
  }

  /** An equality between the row in hand and an earlier one, most often the first. */
  Condition link(Name own, Name first) {
    Term value = column(own, choices.of("w", "w", "v"));
    Name other = choices.oneIn(4) ? choices.of(names) : first;
    Term earlier =
        switch (choices.below(6)) {
          case 3 -> end("FIRST", choices.of(other, all), "w", 0, 0);
          case 4 -> end(choices.of("FIRST", "LAST"), other, choices.of("w", "v"), 1, 0);
          default -> column(other, "w");
        };
    return compare(value, "=", order -> order == 0, earlier);
  }

  static Condition and(Condition left, Condition right) {
    return new Condition(left.sql() + " AND " + right.sql(), left.isTrue().and(right.isTrue()));
  }

  static Condition or(Condition left, Condition right) {
    return new Condition(
        "(" + left.sql() + " OR " + right.sql() + ")", left.isTrue().or(right.isTrue()));
  }

  Measure measure() {
    if (choices.oneIn(8)) {
      Name name = choices.of(names);
      return new Measure(
          new Term(
              "COUNT(DISTINCT " + name.dot("v") + ")",
              mapping -> (double) values(mapping, name, "v").distinct().count()),
          false);
    }
    Term term = term();
    return new Measure(
        term, term.sql().matches("(FIRST|LAST|COUNT|SUM|AVG|MIN|MAX).*") && choices.oneIn(3));
  }

  /** Tells exactly which rows have this name. */
  static Measure rowsOf(Name name) {
    return new Measure(aggregate("SUM", name, "bit"), false);
  }

  private Term term() {
    Name name = choices.of(names);
    return switch (choices.below(8)) {
      case 0 -> column(name, "v");
      case 1 -> previous(name, "v", choices.below(3));
      case 2 -> end(choices.of("FIRST", "LAST"), name, "v", choices.below(3), 0);
      case 3 -> end(choices.of("FIRST", "LAST"), name, "v", choices.below(2), choices.below(3));
      case 4 ->
          new Term(
              "COUNT(" + name.dot("*") + ")",
              mapping -> (double) mapping.indexes(name.variables()).size());
      case 5 -> classifier(choices.below(2));
      default -> aggregate(choices.of("SUM", "COUNT", "MIN", "MAX", "AVG"), name, "v");
    };
  }

  private static Term constant(int value) {
    return new Term(String.valueOf(value), mapping -> (double) value);
  }

  private static Term column(Name name, String column) {
    return new Term(name.dot(column), end("LAST", name, column, 0, 0).value());
  }

  private static Term previous(Name name, String column, int back) {
    return new Term(
        "PREV(" + name.dot(column) + (back == 1 ? ")" : ", " + back + ")"),
        end("LAST", name, column, 0, back).value());
  }

  /** The offset counts rows of the name; going back counts rows of the partition. */
  private static Term end(String end, Name name, String column, int offset, int back) {
    String sql = end + "(" + name.dot(column) + (offset == 0 ? ")" : ", " + offset + ")");
    return new Term(
        back == 0 ? sql : "PREV(" + sql + ", " + back + ")",
        mapping -> {
          List<Integer> indexes = mapping.indexes(name.variables());
          if (offset >= indexes.size()) {
            return null;
          }
          int index = indexes.get(end.equals("FIRST") ? offset : indexes.size() - 1 - offset);
          return index < back ? null : mapping.partition().get(index - back).get(column);
        });
  }

  /** 1 for A, 2 for B, and so on. */
  private static Term classifier(int offset) {
    return new Term(
        "POSITION(%s IN 'ABCD')".formatted(offset == 0 ? "CLASSIFIER()" : "LAST(CLASSIFIER(), 1)"),
        mapping -> {
          int index = mapping.steps().size() - 1 - offset;
          return index < 0
              ? null
              : Double.valueOf("ABCD".indexOf(mapping.steps().get(index).variable()) + 1);
        });
  }

  private static Term aggregate(String function, Name name, String column) {
    Function<Mapping, @Nullable Double> value =
        mapping -> {
          DoubleSummaryStatistics found = values(mapping, name, column).summaryStatistics();
          if (found.getCount() == 0 && !function.equals("COUNT")) {
            return null;
          }
          return switch (function) {
            case "SUM" -> found.getSum();
            case "MIN" -> found.getMin();
            case "MAX" -> found.getMax();
            case "AVG" -> found.getAverage();
            default -> (double) found.getCount();
          };
        };
    return new Term(function + "(" + name.dot(column) + ")", value);
  }

  private static DoubleStream values(Mapping mapping, Name name, String column) {
    return mapping.indexes(name.variables()).stream()
        .map(index -> mapping.partition().get(index).get(column))
        .filter(Objects::nonNull)
        .mapToDouble(Double::doubleValue);
  }

  private Condition compare(Term left, Term right) {
    return switch (choices.below(6)) {
      case 0 -> compare(left, "<=", order -> order <= 0, right);
      case 1 -> compare(left, ">=", order -> order >= 0, right);
      case 2 -> compare(left, "<>", order -> order != 0, right);
      case 3 -> compare(left, "<", order -> order < 0, right);
      case 4 -> compare(left, "=", order -> order == 0, right);
      default ->
          or(
              new Condition(right.sql() + " IS NULL", rows -> right.value().apply(rows) == null),
              compare(left, ">", order -> order > 0, right));
    };
  }

  private static Condition compare(Term left, String operator, IntPredicate holds, Term right) {
    return new Condition(
        left.sql() + " " + operator + " " + right.sql(),
        mapping -> {
          Double one = left.value().apply(mapping);
          Double other = right.value().apply(mapping);
          return one != null && other != null && holds.test(one.compareTo(other));
        });
  }
}
