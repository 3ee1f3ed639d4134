package io.millrace.benchmarks.nexmark;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The number and the hash of a result's rows, in any order. A retraction undoes its row. */
final class Digest {
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final boolean byArrival;
  private long rows;
  private long hash;

  Digest(String query) {
    byArrival = Runner.isByArrival(query);
  }

  void add(boolean isRetraction, int columns, IntFunction<@Nullable Object> row) {
    if (byArrival) {
      // The wall clock cuts the windows, so only each bidder's total over them is certain.
      add((Long) requireNonNull(row.apply(1)), 1, row);
    } else {
      add(isRetraction ? -1 : 1, columns, row);
    }
  }

  private void add(long copies, int columns, IntFunction<@Nullable Object> row) {
    long mixed = 1;
    for (int column = 0; column < columns; column++) {
      mixed = Long.rotateLeft((mixed + number(row.apply(column))) * MIXER, 29);
    }
    rows += copies;
    hash += copies * mixed;
  }

  private static long number(@Nullable Object value) {
    return switch (value) {
      case BigDecimal decimal -> decimal.movePointRight(3).longValueExact();
      case Number whole -> whole.longValue();
      case Instant time -> time.toEpochMilli();
      case LocalDateTime time -> time.toInstant(ZoneOffset.UTC).toEpochMilli();
      case LocalDate date -> date.toEpochDay();
      case null, default -> value == null ? MIXER : ((String) value).hashCode();
    };
  }

  @Override
  public String toString() {
    return rows + "/" + Long.toHexString(hash);
  }
}
