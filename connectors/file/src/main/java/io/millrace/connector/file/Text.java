package io.millrace.connector.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A window on a long text, which starts at the current record and grows to hold it. Offsets count
 * from that start. It reads no further than it is asked to, so a live input is never held up.
 */
final class Text {
  /** The most characters in a record. */
  static final int MAX_RECORD = 16_000_000;

  static final int END = -1;

  /** Stands for bytes that are not text. Text has it only as the second half of a pair. */
  private static final char UNDECODABLE = 0xDFFF;

  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final int EXCERPT = 1000;

  private final Reader reader;
  private final Charset encoding;
  private char[] chars = new char[1 << 16];
  private int start;
  private int limit;
  private long line = 1;
  private boolean isAfterReturn;
  private boolean hasEnded;
  private boolean mayBeUndecodable;

  Text(InputStream bytes, Charset encoding) {
    this.encoding = encoding;
    reader =
        new InputStreamReader(
            bytes,
            encoding
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE)));
  }

  /** The line on which the window starts, from 1. */
  long line() {
    return line;
  }

  /** Holds the window from {@link #start()} on, until more is read. */
  char[] chars() {
    return chars;
  }

  int start() {
    return start;
  }

  /** A character, or {@link #END}. */
  int peek(int offset) throws IOException {
    while (start + offset >= limit) {
      if (!fill()) {
        return END;
      }
    }
    return chars[start + offset];
  }

  /** The first offset from this one on that is not blank. */
  int afterSpaces(int offset) throws IOException {
    int at = offset;
    while (at < MAX_RECORD && isBlank(peek(at))) {
      at++;
    }
    return at;
  }

  /** Moves to the next line that is not blank, and gives its length or {@link #END}. */
  int nextLine() throws IOException {
    for (int c = peek(0); c != END; c = peek(0)) {
      if (isLineBreak(c) || c == BYTE_ORDER_MARK) {
        skip(1);
        continue;
      }
      int length = endOfLine(0);
      if (length > MAX_RECORD || !isBlankUpTo(length)) {
        return length;
      }
      skip(length);
    }
    return END;
  }

  /** Where the line around an offset ends, or else some offset past {@link #MAX_RECORD}. */
  int endOfLine(int offset) throws IOException {
    int at = offset;
    while (at <= MAX_RECORD && peek(at) != END) {
      int i = start + at;
      while (i < limit && (chars[i] > '\r' || !isLineBreak(chars[i]))) {
        i++;
      }
      at = i - start;
      if (i < limit) {
        break;
      }
    }
    return at;
  }

  /** Whether a character is between two offsets that were looked at. */
  boolean has(char c, int from, int to) {
    for (int i = start + from; i < start + to; i++) {
      if (chars[i] == c) {
        return true;
      }
    }
    return false;
  }

  /** Moves past characters that were looked at, counting their lines. */
  void skip(int length) {
    for (int end = start + length; start < end; start++) {
      char c = chars[start];
      if (c == '\r' || (c == '\n' && !isAfterReturn)) {
        line++;
      }
      isAfterReturn = c == '\r';
    }
  }

  /** Moves past the line that {@link #nextLine()} gave, however long it turns out to be. */
  void skipLine(int length) throws IOException {
    start += length;
    isAfterReturn = false;
    for (int part = length; part > MAX_RECORD; start += part) {
      part = endOfLine(0);
    }
  }

  /** Why a record cannot be read in any format, or null if it can. */
  @Nullable String fault(int length) {
    if (length > MAX_RECORD) {
      return String.format(Locale.ROOT, "the record is longer than %,d characters", MAX_RECORD);
    }
    for (int i = start; mayBeUndecodable && i < start + length; i++) {
      if (chars[i] == UNDECODABLE && (i == start || !Character.isHighSurrogate(chars[i - 1]))) {
        return ("it has bytes that are not " + encoding + " text;")
            + " name the file's encoding, as in WITH (encoding = 'windows-1252') or 'UTF-16'";
      }
    }
    return null;
  }

  /** The record as it was written, or the start of one that is too long. */
  String record(int length) {
    String record = new String(chars, start, length > MAX_RECORD ? EXCERPT : length);
    return mayBeUndecodable ? record.replaceAll("\\p{Cs}", "\uFFFD") : record;
  }

  /** What has been read and not moved past. */
  String rest() {
    return record(limit - start);
  }

  static boolean isBlank(int c) {
    return (c != END && c <= ' ') || c == BYTE_ORDER_MARK;
  }

  private boolean isBlankUpTo(int length) {
    for (int i = start; i < start + length; i++) {
      if (!isBlank(chars[i])) {
        return false;
      }
    }
    return true;
  }

  static boolean isLineBreak(int c) {
    return c == '\n' || c == '\r';
  }

  private boolean fill() throws IOException {
    if (hasEnded) {
      return false;
    }
    if (limit == chars.length) {
      char[] next = start < limit / 2 ? new char[limit * 2] : chars;
      System.arraycopy(chars, start, next, 0, limit - start);
      chars = next;
      limit -= start;
      start = 0;
    }
    int count = reader.read(chars, limit, chars.length - limit);
    hasEnded = count < 0;
    if (!hasEnded) {
      mayBeUndecodable |= has(UNDECODABLE, limit - start, limit - start + count);
      limit += count;
    }
    return !hasEnded;
  }
}
