package io.millrace.runtime.text;

import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** A count of units since 1970 UTC, which may have a fraction. */
record EpochSpelling(long ticksPerUnit, ZoneId zone) implements Spelling {
  @Override
  public @Nullable ZonedDateTime written(String text) {
    long ticks = read(text);
    return ticks == NO_MATCH ? null : Ticks.toInstant(ticks).atZone(zone);
  }

  @Override
  public long read(CharSequence text) {
    long plain = Scalars.plainLong(text);
    if (plain != Long.MIN_VALUE) {
      return Ticks.ofCount(plain, ticksPerUnit);
    }
    BigDecimal count = Scalars.exact(text.toString());
    if (count == null) {
      return NO_MATCH;
    }
    try {
      return Ticks.ofCount(count.multiply(BigDecimal.valueOf(ticksPerUnit)).longValueExact(), 1);
    } catch (ArithmeticException e) {
      throw new ValueException("a TIMESTAMP is a whole nanosecond in the years 1678 to 2261");
    }
  }
}
