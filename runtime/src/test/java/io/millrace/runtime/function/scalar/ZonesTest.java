package io.millrace.runtime.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.Ticks;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class ZonesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @Test
  void truncationFollowsTheLocalClock() {
    assertThat(truncate("hour", "2024-10-27T00:30:00Z", BERLIN)).isEqualTo("2024-10-27T00:00:00Z");
    assertThat(truncate("hour", "2024-10-27T01:30:00Z", BERLIN)).isEqualTo("2024-10-27T01:00:00Z");
    assertThat(truncate("day", "2024-10-27T22:30:00Z", BERLIN)).isEqualTo("2024-10-26T22:00:00Z");
    assertThat(truncate("HOURS", "2024-01-01T10:00:00Z", ZoneId.of("Asia/Kathmandu")))
        .isEqualTo("2024-01-01T09:15:00Z");
    assertThat(truncate("day", "2018-11-04T12:00:00Z", ZoneId.of("America/Sao_Paulo")))
        .isEqualTo("2018-11-04T03:00:00Z");
    assertThat(truncate("second", "1969-12-31T23:59:59.5Z", ZoneOffset.UTC))
        .isEqualTo("1969-12-31T23:59:59Z");
  }

  @Test
  void monthsKeepTheLocalTime() {
    assertThat(TimeArithmetic.addMonths(ticks("2024-01-31T11:00:00Z"), 3, BERLIN))
        .isEqualTo(ticks("2024-04-30T10:00:00Z"));
  }

  @Test
  void oneReaderServesAnyZone() {
    TimeReader format = new TimeReader("dd/MM/yyyy");
    assertThat(CalendarFunctions.toTimestamp("01/07/2024", format, BERLIN))
        .isEqualTo(ticks("2024-06-30T22:00:00Z"));
    assertThat(CalendarFunctions.toTimestamp("01/07/2024", format, ZoneOffset.UTC))
        .isEqualTo(ticks("2024-07-01T00:00:00Z"));
  }

  @Test
  void aPatternOfPostgresqlIsNotMisread() {
    assertThatThrownBy(() -> new TimePattern("YYYY-MM-DD"))
        .hasMessageContaining("Y is the year of a week");
    assertThatThrownBy(() -> new TimeReader("yyyy-MM-DD"))
        .hasMessageContaining("D is the day of the year");
    assertThat(CalendarFunctions.toChar(0, new TimePattern("YYYY-'W'ww"), BERLIN))
        .isEqualTo("1970-W01");
  }

  private static String truncate(String unit, String time, ZoneId zone) {
    return TimestampFormat.format(
        CalendarFunctions.truncate(new TimeField(unit), ticks(time), zone));
  }

  private static long ticks(String time) {
    return Ticks.of(Instant.parse(time));
  }
}
