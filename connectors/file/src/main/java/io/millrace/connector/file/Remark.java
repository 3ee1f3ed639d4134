package io.millrace.connector.file;

import io.millrace.runtime.text.Printable;
import java.util.Locale;

/**
 * A choice that inference had to make.
 *
 * @param text safe to print on one line
 */
public record Remark(Kind kind, String text) {
  /** How much hangs on the choice. */
  public enum Kind {
    /** What applies unless a declaration says otherwise. */
    DEFAULT,
    /** The data leaves little room for another reading. */
    CHOICE,
    /** Another reading fits the data as well, and gives other values. */
    DOUBT,
    /** The values are certain, but not which of them is a row's time. */
    TIME
  }

  static Remark choice(String format, Object... values) {
    return of(Kind.CHOICE, format, values);
  }

  static Remark doubt(String format, Object... values) {
    return of(Kind.DOUBT, format, values);
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  static Remark of(Kind kind, String format, Object... values) {
    return new Remark(kind, Printable.escape(String.format(Locale.ROOT, format, values)));
  }
}
