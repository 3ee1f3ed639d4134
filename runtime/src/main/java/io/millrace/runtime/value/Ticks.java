package io.millrace.runtime.value;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Time as nanoseconds since 1970 UTC. A deadline past the end of that range never comes. */
public final class Ticks {
  /** After every row's time. */
  public static final long NEVER = Long.MAX_VALUE;

  /** Before every row's time. */
  public static final long DAWN = Long.MIN_VALUE;

  private static final long PER_SECOND = 1_000_000_000;
  private static final long MAX_SECONDS = Long.MAX_VALUE / PER_SECOND - 1;

  private Ticks() {}

  /** Fails on an instant outside the range of TIMESTAMP. */
  public static long of(Instant instant) {
    return of(instant.getEpochSecond(), instant.getNano());
  }

  /** Fails on an instant outside the range of TIMESTAMP. */
  public static long of(long epochSecond, int nano) {
    if (epochSecond > MAX_SECONDS || epochSecond < -MAX_SECONDS) {
      return atTheEdge(epochSecond, nano);
    }
    return epochSecond * PER_SECOND + nano;
  }

  /** The first and the last second of the range are only partly in it. */
  private static long atTheEdge(long epochSecond, int nano) {
    BigInteger ticks =
        BigInteger.valueOf(epochSecond)
            .multiply(BigInteger.valueOf(PER_SECOND))
            .add(BigInteger.valueOf(nano));
    if (ticks.bitLength() >= Long.SIZE) {
      throw outOfRange();
    }
    return ofCount(ticks.longValue(), 1);
  }

  /** The nearest time that a row can have. */
  public static long clamp(Instant instant) {
    long second = Math.max(-MAX_SECONDS, Math.min(MAX_SECONDS, instant.getEpochSecond()));
    return of(second, instant.getNano());
  }

  /** A count of units since 1970; fails outside the range of TIMESTAMP. */
  public static long ofCount(long count, long ticksPerUnit) {
    long ticks = count * ticksPerUnit;
    boolean isReserved = ticks + 1 <= DAWN + 1; // NEVER or DAWN
    if (Math.multiplyHigh(count, ticksPerUnit) != ticks >> 63 || isReserved) {
      throw outOfRange();
    }
    return ticks;
  }

  /** A DATE as days since 1970; fails outside the years 1 to 9999. */
  public static long days(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw new ValueException("the date is outside the years that DATE holds, 1 to 9999");
    }
    return date.toEpochDay();
  }

  public static Instant toInstant(long ticks) {
    return Instant.ofEpochSecond(0, ticks);
  }

  /** A time plus a duration that is not negative, or {@link #NEVER}. */
  public static long plus(long time, long duration) {
    long sum = time + duration;
    return sum < time ? NEVER : sum;
  }

  /** A time minus a duration that is not negative, or {@link #DAWN}. */
  public static long minus(long time, long duration) {
    long difference = time - duration;
    return difference > time ? DAWN : difference;
  }

  /** The last tick of a span with this end, or {@link #NEVER} if it never ends. */
  public static long lastBefore(long end) {
    return end == NEVER ? NEVER : end - 1;
  }

  /** A count of a duration that is above 0, or {@link #DAWN} or {@link #NEVER}. */
  public static long times(long count, long duration) {
    long product = count * duration;
    return Math.multiplyHigh(count, duration) == product >> (Long.SIZE - 1)
        ? product
        : count < 0 ? DAWN : NEVER;
  }

  /** The first multiple of step at or after the time, or {@link #NEVER}. */
  public static long roundUp(long time, long step) {
    if (step == 1) {
      return time;
    }
    long past = Math.floorMod(time, step);
    return past == 0 ? time : plus(time, step - past);
  }

  /** What the clocks of a zone show, as whole seconds since 1970. */
  public static long localSeconds(long time, ZoneId zone) {
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(toInstant(time));
    return Math.floorDiv(time, PER_SECOND) + offset.getTotalSeconds();
  }

  private static ValueException outOfRange() {
    return new ValueException("the time is outside the years that TIMESTAMP holds, 1678 to 2261");
  }
}
