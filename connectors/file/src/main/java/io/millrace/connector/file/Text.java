package io.millrace.connector.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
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

  /** A buffer that gives several cores work, and still fits in their caches. */
  static final int WIDE = 1 << 18;

  private static final int NARROW = 1 << 16;
  private static final int LEAST_READ = 1 << 12;
  private static final int DECODING_STEP = 1 << 9;

  /** Stands for bytes that are not text. Text has it only as the second half of a pair. */
  private static final char UNDECODABLE = 0xDFFF;

  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final int EXCERPT = 1000;

  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes;
  private char[] chars;
  private long fills;
  private int start;
  private int limit;
  private long line = 1;
  private boolean isAfterReturn;
  private boolean isDrained;
  private boolean hasEnded;
  private boolean mayBeUndecodable;

  Text(InputStream in, Charset encoding) {
    this(in, encoding, NARROW);
  }

  Text(InputStream in, Charset encoding, int buffer) {
    this.in = in;
    decoder = encoding.newDecoder();
    bytes = ByteBuffer.allocate(buffer).flip();
    chars = new char[buffer];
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

  /** Where the characters that have been read end. */
  int limit() {
    return limit;
  }

  /** Changes whenever the buffer does. */
  long fills() {
    return fills;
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

  /** Moves past one line and its break, which starts at this place in the buffer and is whole. */
  void skipPlainLine(int end) {
    start = chars[end] == '\r' ? end + 2 : end + 1;
    isAfterReturn = false;
    line++;
  }

  /** Why a record cannot be read in any format, or null if it can. */
  @Nullable String fault(int length) {
    if (length > MAX_RECORD) {
      return tooLong();
    }
    for (int i = start; mayBeUndecodable && i < start + length; i++) {
      if (chars[i] == UNDECODABLE && (i == start || !Character.isHighSurrogate(chars[i - 1]))) {
        return ("it has bytes that are not " + decoder.charset() + " text;")
            + " name the file's encoding, as in WITH (encoding = 'windows-1252') or 'UTF-16'";
      }
    }
    return null;
  }

  static String tooLong() {
    return String.format(Locale.ROOT, "the record is longer than %,d characters", MAX_RECORD);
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

  /** Whether a character is sure to be no line break, no byte-order mark, and sound text. */
  static boolean isOrdinary(char c) {
    return c >= ' ' && c < UNDECODABLE;
  }

  static boolean isLineBreak(int c) {
    return c == '\n' || c == '\r';
  }

  private boolean fill() throws IOException {
    if (hasEnded) {
      return false;
    }
    if (chars.length - limit < LEAST_READ) {
      char[] next = start < limit / 2 ? new char[chars.length * 2] : chars;
      System.arraycopy(chars, start, next, 0, limit - start);
      chars = next;
      limit -= start;
      start = 0;
    }
    fills++;
    CharBuffer room = CharBuffer.wrap(chars, limit, chars.length - limit);
    decode(room);
    while (room.position() == limit && !isDrained) {
      readBytes(room.remaining());
      decode(room);
    }
    hasEnded = room.position() == limit;
    limit = room.position();
    return !hasEnded;
  }

  private void readBytes(int most) throws IOException {
    bytes.compact().flip();
    int count =
        in.read(bytes.array(), bytes.limit(), Math.min(most, bytes.capacity() - bytes.limit()));
    isDrained = count < 0;
    bytes.limit(bytes.limit() + Math.max(0, count));
  }

  /** Unlike a Reader, this tells of bytes that are not text, so sound text is never searched. */
  private void decode(CharBuffer room) {
    CoderResult result = decodeInSteps(room);
    while (result.isError() && room.hasRemaining()) {
      mayBeUndecodable = true;
      room.put(UNDECODABLE);
      bytes.position(bytes.position() + result.length());
      result = decodeInSteps(room);
    }
  }

  /** The JDK's decoder uses vector instructions only once it has been called often. */
  private CoderResult decodeInSteps(CharBuffer room) {
    int end = room.limit();
    CoderResult result;
    do {
      room.limit(Math.min(end, room.position() + DECODING_STEP));
      result = decoder.decode(bytes, room, isDrained);
    } while (result.isOverflow() && room.limit() < end);
    room.limit(end);
    return result;
  }
}
