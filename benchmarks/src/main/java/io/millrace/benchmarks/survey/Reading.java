package io.millrace.benchmarks.survey;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row of the survey's stream. */
public record Reading(
    Instant ts,
    long serial,
    String site,
    long device,
    @Nullable Integer level,
    double temp,
    BigDecimal cost,
    String note,
    String doc) {
  static final String COLUMNS =
      """
      (ts TIMESTAMP, serial BIGINT, site VARCHAR, device BIGINT, level INT, temp DOUBLE,
       cost DECIMAL(12, 2), note VARCHAR, doc VARCHAR)\
      """;

  private static final Instant START = Instant.parse("2025-06-01T00:00:00Z");
  private static final List<String> WORDS =
      List.of("door", "fan", "pump", "open", "closed", "ok", "température", "high", "reset");

  /** One each millisecond, with keys for a window of so many. Low devices are the most frequent. */
  static List<Reading> many(int count, int window, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, count)
        .mapToObj(serial ->
            new Reading(
                START.plusMillis(serial),
                serial,
                "site-" + random.nextInt(window / 20),
                (long) (window / 2.0 * random.nextDouble() * random.nextDouble()),
                random.nextInt(20) == 0 ? null : random.nextInt(100),
                random.nextGaussian(20, 8),
                BigDecimal.valueOf(random.nextLong(1_000_000), 2),
                random
                    .ints(4, 0, WORDS.size())
                    .mapToObj(WORDS::get)
                    .collect(Collectors.joining(" ")),
                "{\"unit\": {\"code\": " + random.nextInt(50) + "}, \"tags\": [\"a\", \"b\"]}"))
        .toList();
  }
}
