package io.millrace.runtime.function.aggregate;

import static java.math.MathContext.DECIMAL128;

import io.millrace.runtime.value.Order;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each aggregate by its definition, from the arguments of all its rows. */
final class Recomputation {
  private final List<List<Object>> rows;
  private final boolean intervals;

  Recomputation(List<List<Object>> rows, boolean intervals) {
    this.rows = rows;
    this.intervals = intervals;
  }

  Object of(String name) {
    int n = rows.size();
    if (n == 0) {
      return name.contains("count") ? 0L : null;
    }
    return switch (name) {
      case "count" -> (long) n;
      case "approx_count_distinct" -> column(0).distinct().count();
      case "sum" -> isFinite(0) ? total(0) : infinities();
      case "avg" ->
          !isFinite(0)
              ? infinities()
              : intervals ? total(0).divide(new BigDecimal(n), 0, RoundingMode.DOWN) : mean(0);
      case "min" -> sorted().get(0);
      case "max" -> sorted().get(n - 1);
      case "bool_and" -> column(0).allMatch(Boolean.TRUE::equals);
      case "bool_or" -> column(0).anyMatch(Boolean.TRUE::equals);
      case "first", "arg_min" -> byKey(1).get(0).get(0);
      case "last" -> byKey(1).get(n - 1).get(0);
      case "arg_max" -> byKey(-1).get(0).get(0);
      case "array_agg" -> byKey(1).stream().map(row -> row.get(0)).toList();
      case "listagg" ->
          byKey(1).stream()
              .map(row -> separator(row) + row.get(0))
              .collect(Collectors.joining())
              .substring(separator(byKey(1).get(0)).length());
      case "var_pop" -> joint(0, 0) / n;
      case "var_samp" -> n < 2 ? null : joint(0, 0) / (n - 1);
      case "stddev_pop" -> Math.sqrt(joint(0, 0) / n);
      case "stddev_samp" -> n < 2 ? null : Math.sqrt(joint(0, 0) / (n - 1));
      case "covar_pop" -> joint(0, 1) / n;
      case "covar_samp" -> n < 2 ? null : joint(0, 1) / (n - 1);
      case "corr" ->
          joint(0, 0) == 0 || joint(1, 1) == 0
              ? null
              : joint(0, 1) / Math.sqrt(joint(0, 0) * joint(1, 1));
      case "regr_slope" -> joint(1, 1) == 0 ? null : joint(0, 1) / joint(1, 1);
      case "regr_intercept" -> joint(1, 1) == 0 ? null : intercept();
      case "median" -> interpolate(0.5);
      case "percentile_cont" -> interpolate((double) rows.get(0).get(1));
      case "percentile_disc", "approx_percentile" ->
          sorted()
              .get(
                  IntStream.range(0, n)
                      .filter(i -> i + 1 >= (double) rows.get(0).get(1) * n)
                      .min()
                      .orElseThrow());
      default -> throw new AssertionError("no definition of " + name);
    };
  }

  static BigDecimal exact(Object number) {
    return number instanceof Double real ? new BigDecimal(real) : new BigDecimal(number.toString());
  }

  private Stream<Object> column(int index) {
    return rows.stream().map(row -> row.get(index));
  }

  private List<Object> sorted() {
    return column(0).sorted(Order::compare).toList();
  }

  private List<List<Object>> byKey(int direction) {
    int key = rows.get(0).size() - 1;
    Comparator<List<Object>> order = (a, b) -> direction * Order.compare(a.get(key), b.get(key));
    return rows.stream()
        .sorted(
            order
                .thenComparing(row -> row.get(0), Order::compare)
                .thenComparing(Recomputation::separator, Order::compare))
        .toList();
  }

  private static String separator(List<Object> row) {
    return row.size() < 3 ? "," : Objects.toString(row.get(1), "");
  }

  private boolean isFinite(int index) {
    return column(index).allMatch(x -> Double.isFinite(((Number) x).doubleValue()));
  }

  private Object infinities() {
    return column(0).map(x -> (Double) x).filter(x -> !Double.isFinite(x)).reduce(0.0, Double::sum);
  }

  private BigDecimal total(int index) {
    return column(index).map(Recomputation::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private BigDecimal mean(int index) {
    return total(index).divide(new BigDecimal(rows.size()), DECIMAL128);
  }

  /** The sum of the products of two columns' deviations from their means. */
  private double joint(int a, int b) {
    if (!isFinite(a) || !isFinite(b)) {
      return Double.NaN;
    }
    BigDecimal n = new BigDecimal(rows.size());
    BigDecimal totalA = total(a);
    BigDecimal totalB = total(b);
    return rows.stream()
        .map(row ->
            exact(row.get(a))
                .multiply(n)
                .subtract(totalA)
                .multiply(exact(row.get(b)).multiply(n).subtract(totalB)))
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .divide(n.pow(2), DECIMAL128)
        .doubleValue();
  }

  private double intercept() {
    double slope = joint(0, 1) / joint(1, 1);
    return Double.isNaN(slope) ? slope : mean(0).doubleValue() - slope * mean(1).doubleValue();
  }

  private Object interpolate(double fraction) {
    double rank = fraction * (rows.size() - 1);
    Object low = sorted().get((int) rank);
    Object high = sorted().get((int) Math.ceil(rank));
    if (low.equals(high)) {
      return low;
    } else if (intervals) {
      BigDecimal step = exact(high).subtract(exact(low)).multiply(exact(rank % 1));
      return exact(low).add(step).setScale(0, RoundingMode.HALF_UP);
    }
    return (double) low * (1 - rank % 1) + (double) high * (rank % 1);
  }
}
