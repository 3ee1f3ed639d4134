package io.millrace.runtime.function.aggregate;

import io.millrace.api.Type;
import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.DecimalResult;
import io.millrace.runtime.function.DecimalResult.Rule;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.function.scalar.DecimalArithmetic;
import java.math.BigDecimal;

/** SUM and AVG of a DECIMAL of up to 18 digits. */
@Accumulator(words = WideSum.WORDS)
public final class CompactDecimalSum {
  private CompactDecimalSum() {}

  public static void add(long[] words, int at, @SqlType("DECIMAL") long x) {
    WideSum.add(words, at, x);
  }

  public static void remove(long[] words, int at, @SqlType("DECIMAL") long x) {
    WideSum.subtract(words, at, x);
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    WideSum.merge(words, at, later, laterAt);
  }

  @AggregateFunction("sum")
  @DecimalResult(Rule.TOTAL)
  public static BigDecimal sum(long[] words, int at, Type type) {
    return WideSum.toDecimal(words, at, type.scale());
  }

  @AggregateFunction("avg")
  @DecimalResult(Rule.QUOTIENT)
  public static BigDecimal avg(long[] words, int at, long count, Type type) {
    return DecimalArithmetic.divide(sum(words, at, type), BigDecimal.valueOf(count));
  }
}
