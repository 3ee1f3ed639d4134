package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.value.ValueException;
import java.time.DateTimeException;
import java.time.ZoneId;

/** A time zone that a query names. */
@Prepared
public final class NamedZone {
  final ZoneId id;

  public NamedZone(String name) {
    try {
      id = ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new ValueException(
          quote(name) + " is not a time zone; write it like Europe/Berlin, UTC or +02:00");
    }
  }
}
