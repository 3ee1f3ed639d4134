package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.text.TimestampFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** A format that reads times, as the FORMAT of a column does. */
@Prepared
public final class TimeReader {
  private record Zoned(ZoneId zone, TimestampFormat format) {}

  private final List<String> formats;
  private Zoned last;

  public TimeReader(String format) {
    TimePattern.refuseLookalike(format);
    formats = List.of(format);
    last = new Zoned(ZoneOffset.UTC, TimestampFormat.of(formats, ZoneOffset.UTC));
  }

  TimestampFormat in(ZoneId zone) {
    Zoned known = last;
    if (!known.zone.equals(zone)) {
      known = new Zoned(zone, TimestampFormat.of(formats, zone));
      last = known;
    }
    return known.format;
  }
}
