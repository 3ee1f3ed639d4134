package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Ticks;
import java.math.BigDecimal;

/** Times as counts since 1970 UTC. A count is rounded down. */
public final class EpochFunctions {
  private static final long MICROSECOND = 1_000;
  private static final long MILLISECOND = 1_000_000;

  private EpochFunctions() {}

  @ScalarFunction({"from_epoch_seconds", "to_timestamp"})
  public static @SqlType("TIMESTAMP") long fromSeconds(long seconds) {
    return Ticks.ofCount(seconds, TimeField.SECOND);
  }

  @ScalarFunction({"from_epoch_seconds", "to_timestamp"})
  public static @SqlType("TIMESTAMP") long fromSeconds(BigDecimal seconds) {
    return fromNanos(RoundingFunctions.toLong(seconds.movePointRight(9), "TIMESTAMP"));
  }

  @ScalarFunction(
      value = {"from_epoch_seconds", "to_timestamp"},
      doc = "The time a number of seconds after 1970.")
  public static @SqlType("TIMESTAMP") long fromSeconds(double seconds) {
    return fromNanos(TimeArithmetic.scale(TimeField.SECOND, seconds, "TIMESTAMP"));
  }

  @ScalarFunction(
      value = "from_epoch_millis",
      doc = "The time a number of milliseconds after 1970.")
  public static @SqlType("TIMESTAMP") long fromMillis(long millis) {
    return Ticks.ofCount(millis, MILLISECOND);
  }

  @ScalarFunction(
      value = "from_epoch_micros",
      doc = "The time a number of microseconds after 1970.")
  public static @SqlType("TIMESTAMP") long fromMicros(long micros) {
    return Ticks.ofCount(micros, MICROSECOND);
  }

  @ScalarFunction(value = "from_epoch_nanos", doc = "The time a number of nanoseconds after 1970.")
  public static @SqlType("TIMESTAMP") long fromNanos(long nanos) {
    return Ticks.ofCount(nanos, 1);
  }

  @ScalarFunction(value = "epoch_seconds", doc = "The whole seconds since 1970.", neverFails = true)
  public static long seconds(@SqlType("TIMESTAMP") long time) {
    return Math.floorDiv(time, TimeField.SECOND);
  }

  @ScalarFunction(
      value = "epoch_millis",
      doc = "The whole milliseconds since 1970.",
      neverFails = true)
  public static long millis(@SqlType("TIMESTAMP") long time) {
    return Math.floorDiv(time, MILLISECOND);
  }

  @ScalarFunction(
      value = "epoch_micros",
      doc = "The whole microseconds since 1970.",
      neverFails = true)
  public static long micros(@SqlType("TIMESTAMP") long time) {
    return Math.floorDiv(time, MICROSECOND);
  }

  @ScalarFunction(value = "epoch_nanos", doc = "The nanoseconds since 1970.", neverFails = true)
  public static long nanos(@SqlType("TIMESTAMP") long time) {
    return time;
  }
}
