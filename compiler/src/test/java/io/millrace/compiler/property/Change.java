package io.millrace.compiler.property;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row that a stream gives, or that a relation gains or loses. */
record Change(long time, boolean isRetraction, List<@Nullable Object> row) {
  /** The time of a table's rows, and of rows whose time is left open. */
  static final long BEFORE_TIME = Long.MIN_VALUE;

  /** The value as both sides' results are compared: whole numbers and truths as longs, -0 as 0. */
  static @Nullable Object canonical(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    if (value instanceof Integer number) {
      return number.longValue();
    }
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    }
    if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    }
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    return value instanceof Double number ? (Object) (number + 0.0) : value;
  }

  Change withCanonicalValues() {
    return new Change(time, isRetraction, row.stream().map(Change::canonical).toList());
  }

  /** The first bag without the second, in the order of the first. */
  static <T> List<T> minus(List<T> first, List<T> second) {
    Map<T, Integer> counts = new HashMap<>();
    second.forEach(element -> counts.merge(element, 1, Integer::sum));
    return first.stream().filter(element -> counts.merge(element, -1, Integer::sum) < 0).toList();
  }

  static String seconds(long time) {
    return BigDecimal.valueOf(time, 9).stripTrailingZeros().toPlainString();
  }

  @Override
  public String toString() {
    return (time == BEFORE_TIME ? "" : "@" + seconds(time) + " ")
        + (isRetraction ? "-" : "+")
        + row;
  }
}
