package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.DecimalResult;
import io.millrace.runtime.function.DecimalResult.Rule;
import io.millrace.runtime.function.scalar.DecimalArithmetic;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** SUM and AVG of any DECIMAL. */
@Accumulator(refs = 1)
public final class DecimalSum {
  private DecimalSum() {}

  public static void add(@Nullable Object[] refs, int refAt, BigDecimal x) {
    refs[refAt] = sum(refs, refAt).add(x);
  }

  public static void remove(@Nullable Object[] refs, int refAt, BigDecimal x) {
    refs[refAt] = sum(refs, refAt).subtract(x);
  }

  public static void merge(
      @Nullable Object[] refs, int refAt, @Nullable Object[] later, int laterAt) {
    add(refs, refAt, sum(later, laterAt));
  }

  @AggregateFunction("sum")
  @DecimalResult(Rule.TOTAL)
  public static BigDecimal sum(@Nullable Object[] refs, int refAt) {
    return refs[refAt] instanceof BigDecimal sum ? sum : BigDecimal.ZERO;
  }

  @AggregateFunction("avg")
  @DecimalResult(Rule.QUOTIENT)
  public static BigDecimal avg(@Nullable Object[] refs, int refAt, long count) {
    return DecimalArithmetic.divide(sum(refs, refAt), BigDecimal.valueOf(count));
  }
}
