package io.millrace.connector.file;

import static io.millrace.connector.file.LineScanner.NOT_PLAIN;

import io.millrace.api.Type;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Span;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Finds the end of a value and reads it in one pass, if it has the simplest form of its type. It
 * gives what {@link Cells} would, and leaves every other form, and every fault, to them.
 */
final class SimpleValues {
  private static final int MAX_DIGITS = 18;

  private final Cells cells;
  private final Recording values;
  private final Type[] types;
  private final Type.Kind[] kinds;
  private final Span span = new Span();

  /** Each column's last time, and where its text is. Neighbouring rows often share one. */
  private final long[] lastTimes;

  private final int[] lastStarts;
  private final int[] lastLengths;

  SimpleValues(Cells cells, Recording values) {
    this.cells = cells;
    this.values = values;
    types = cells.fields().stream().map(field -> field.column().type()).toArray(Type[]::new);
    kinds = Arrays.stream(types).map(Type::kind).toArray(Type.Kind[]::new);
    lastTimes = new long[kinds.length];
    lastStarts = new int[kinds.length];
    lastLengths = new int[kinds.length];
  }

  /** Starts again, with no values, on a buffer that may have changed. */
  void forget() {
    values.truncate(0);
    Arrays.fill(lastLengths, 0);
  }

  /**
   * Records the value that starts here, and gives the offset after it; or else gives {@link
   * LineScanner#NOT_PLAIN}. Text ends before either stop, a backslash or an unusual character.
   */
  int read(int column, char[] chars, int from, char stop, char otherStop) {
    Type.Kind kind = kinds[column];
    if (kind == Type.Kind.VARCHAR) {
      return readText(column, chars, from, stop, otherStop);
    }
    return kind == Type.Kind.TIMESTAMP
        ? readTime(column, chars, from, stop, otherStop)
        : readNumber(column, chars, from);
  }

  /** Takes back the value just read, since its cell goes on. */
  void undo() {
    values.truncate(values.size() - 1);
  }

  /** As {@link #read}, for a number as JSON writes it, with no exponent. */
  int readNumber(int column, char[] chars, int from) {
    int start = chars[from] == '-' ? from + 1 : from;
    int at = start;
    long digits = 0;
    for (; isDigit(chars[at]); at++) {
      digits = digits * 10 + (chars[at] - '0');
    }
    int point = at;
    if (chars[at] == '.' && isDigit(chars[at + 1])) {
      for (at++; isDigit(chars[at]); at++) {
        digits = digits * 10 + (chars[at] - '0');
      }
    }
    if (point == start
        || at - start > MAX_DIGITS
        || (chars[start] == '0' && point > start + 1)
        || (chars[at] | ' ') == 'e'
        || !cells.hasPlainNumbers()
        || isMarker(chars, from, at)) {
      return NOT_PLAIN;
    }
    Type.Kind kind = kinds[column];
    int decimals = at == point ? 0 : at - point - 1;
    if (kind == Type.Kind.DOUBLE && Scalars.isExact(digits)) {
      double value = Scalars.scaled(digits, decimals);
      values.setDouble(column, start == from ? value : -value);
    } else if (kind == Type.Kind.DECIMAL && fits(types[column], point - start, decimals)) {
      values.setValue(
          column,
          BigDecimal.valueOf(start == from ? digits : -digits, decimals)
              .setScale(types[column].scale()));
    } else if (at == point
        && (kind == Type.Kind.BIGINT || (kind == Type.Kind.INT && digits <= Integer.MAX_VALUE))) {
      values.setLong(column, start == from ? digits : -digits);
    } else {
      return NOT_PLAIN;
    }
    return at;
  }

  private static boolean fits(Type decimal, int beforePoint, int afterPoint) {
    return afterPoint <= decimal.scale() && beforePoint <= decimal.precision() - decimal.scale();
  }

  private int readText(int column, char[] chars, int from, char stop, char otherStop) {
    int at = from;
    int hash = 0;
    for (; continuesText(chars[at], stop, otherStop); at++) {
      hash = 31 * hash + chars[at];
    }
    if (!isBare(chars, from, at)) {
      return NOT_PLAIN;
    }
    span.moveTo(chars, from, at);
    values.setString(column, cells.shortTexts.of(span, hash));
    return at;
  }

  private int readTime(int column, char[] chars, int from, char stop, char otherStop) {
    int last = lastStarts[column];
    int length = lastLengths[column];
    int end = from + length;
    if (length == 0
        || end >= chars.length
        || continuesText(chars[end], stop, otherStop)
        || !Arrays.equals(chars, from, end, chars, last, last + length)) {
      end = from;
      while (continuesText(chars[end], stop, otherStop)) {
        end++;
      }
      if (!isBare(chars, from, end) || !parseTime(column, chars, from, end)) {
        return NOT_PLAIN;
      }
    }
    values.setLong(column, lastTimes[column]);
    return end;
  }

  private boolean parseTime(int column, char[] chars, int from, int to) {
    span.moveTo(chars, from, to);
    try {
      lastTimes[column] = cells.timeFormat(column).parse(span);
    } catch (ValueException e) {
      return false;
    }
    lastStarts[column] = from;
    lastLengths[column] = to - from;
    return true;
  }

  /** Whether there is text, with no space around it, that does not stand for NULL. */
  private boolean isBare(char[] chars, int from, int to) {
    return to > from && chars[from] != ' ' && chars[to - 1] != ' ' && !isMarker(chars, from, to);
  }

  private boolean isMarker(char[] chars, int from, int to) {
    if (!cells.hasNullMarkers()) {
      return false;
    }
    span.moveTo(chars, from, to);
    return cells.isNullMarker(span);
  }

  private static boolean continuesText(char c, char stop, char otherStop) {
    return c != stop && c != otherStop && c != '\\' && Text.isOrdinary(c);
  }

  private static boolean isDigit(char c) {
    return (char) (c - '0') <= 9;
  }
}
