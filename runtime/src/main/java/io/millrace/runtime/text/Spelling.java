package io.millrace.runtime.text;

import io.millrace.runtime.value.Ticks;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** One way of writing a time. The text has no spaces around it. */
interface Spelling {
  /** The ticks of text that is not spelled this way. No row has this time. */
  long NO_MATCH = Ticks.DAWN;

  /** The time as it was written, or null if it is not spelled this way. */
  @Nullable ZonedDateTime written(String text);

  /** The ticks of the time, or {@link #NO_MATCH}. */
  default long read(CharSequence text) {
    ZonedDateTime time = written(text.toString());
    return time == null ? NO_MATCH : Ticks.of(time.toInstant());
  }
}
