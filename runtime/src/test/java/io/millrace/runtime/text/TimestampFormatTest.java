package io.millrace.runtime.text;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampFormatTest {
  private static final TimestampFormat DEFAULT = TimestampFormat.of(List.of(), UTC);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-01T14:05:00Z",
        " 2024-03-01 14:05 ",
        "2024/03/01 14:05:00.000",
        "2024.3.1 14:05",
        "2024-03-01t14:05:00,0000000000z",
        "2024-03-01T15:05+01",
        "2024-03-01T08:35:00-0530",
        "2024-03-01 19:35:00 +05:30",
        "2024-03-01 19:35 GMT+5:30",
        "2024-03-01 14:05:00 UTC",
        "2024-03-01 14:05:00 +0000 UTC",
        "2024-03-01T14:05Z[UTC]",
        "2024-03-01T15:05+01:00[Europe/Berlin]",
        "2024-03-01 15:05 Europe/Berlin",
        "20240301T140500Z",
        "2024-Mar-01 14:05",
        "1 March 2024 14:05",
        "01-MAR-2024 2:05 pm",
        "March 1st, 2024 at 2:05 PM",
        "Mar. 1, 2024, 2:05:00 PM",
        "Fri, 01 Mar 2024 14:05:00 GMT",
        "01/Mar/2024:15:05:00 +0100",
        "Fri Mar  1 14:05:00 2024",
        "Fri Mar 01 14:05:00 UTC 2024"
      })
  void readsUnambiguousSpellings(String text) {
    assertThat(TimestampFormat.format(DEFAULT.parse(text))).isEqualTo("2024-03-01T14:05:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "1709283600, epoch_seconds",
    "1709283600000, epoch_millis",
    "20240301, yyyyMMdd",
    "01/02/2024, 'd/M/yyyy'",
    "13.02.2024 09:00, M.d.yyyy H:mm",
    "2023-02-29, not a leap year",
    "2024-03-01 25:00, HourOfDay",
    "2024-03-01 13:00 PM, from 1 to 12",
    "2024-03-01 09:00 CST, add a FORMAT",
    "2024-03-01T09:00:00.1234567891Z, add a FORMAT",
    "9999-12-31, 1678 to 2261",
    "'', add a FORMAT"
  })
  void refusesTheRestWithAdvice(String text, String advice) {
    assertThatThrownBy(() -> DEFAULT.parse(text))
        .isInstanceOf(ValueException.class)
        .hasMessageContainingAll("'" + text + "'", advice);
  }

  @ParameterizedTest
  @CsvSource({
    "epoch_seconds, -1.5, 1969-12-31T23:59:58.5Z",
    "epoch_millis, 1709283600123, 2024-03-01T09:00:00.123Z",
    "epoch_micros, 1.7092836E15, 2024-03-01T09:00:00Z",
    "epoch_nanos, 1709283600000000001, 2024-03-01T09:00:00.000000001Z",
    "dd/MM/yyyy, 01/03/2024, 2024-02-29T23:00:00Z",
    "uuuuMMdd HH, 20240701 09, 2024-07-01T07:00:00Z",
    "MMMM yyyy, JULY 2024, 2024-06-30T22:00:00Z",
    "M/d/yy h:mm a XXX, 3/1/24 2:05 pm -01:00, 2024-03-01T15:05:00Z",
    "iso, 2024-03-31 02:30, 2024-03-31T01:30:00Z",
    "iso, 2024-10-27 02:30, 2024-10-27T00:30:00Z"
  })
  void readsAFormatInItsZone(String format, String text, String expected) {
    long ticks = TimestampFormat.of(List.of(format), ZoneId.of("Europe/Berlin")).parse(text);
    assertThat(TimestampFormat.format(ticks)).isEqualTo(expected);
  }

  @Test
  void triesEachFormatStrictly() {
    TimestampFormat format = TimestampFormat.of(List.of("MM/dd/yyyy", "iso"), UTC);
    assertThat(format.parse("01/02/1965")).isEqualTo(format.parse("1965-01-02"));
    assertThatThrownBy(() -> format.parse("02/30/1965"))
        .hasMessageContaining("'MM/dd/yyyy', 'iso'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "epoch", "%Y-%m-%d", "YYYY-MM-dd", "yyyy-mm-dd", "yyyy-MM-dd hh:mm", "HH:mm"})
  void refusesAPatternThatWouldLosePartOfTheTime(String pattern) {
    assertThatThrownBy(() -> TimestampFormat.of(List.of(pattern), UTC))
        .isInstanceOf(ValueException.class)
        .hasMessageContaining("FORMAT '" + pattern + "'");
  }

  @Test
  void agreesWithInstantOverTheWholeRange() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long ticks = random.nextLong() / 100 * 99;
      String text = TimestampFormat.format(ticks);
      assertThat(Instant.parse(text)).isEqualTo(Ticks.toInstant(ticks));
      assertThat(DEFAULT.parse(text)).isEqualTo(ticks);
    }
  }
}
