package io.millrace.connector.file;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The text around the scalars of a JSON record. Lines that one program wrote mostly differ only in
 * their scalars, so they need no parser: the same columns are in the same places.
 */
final class JsonShape implements LineScanner {
  private static final int MAX_DIGITS = 100;
  private static final char[] TRUE = "true".toCharArray();
  private static final char[] FALSE = "false".toCharArray();
  private static final char[] NULL = "null".toCharArray();

  /** The text before each scalar, and after the last. */
  private final char[][] around;

  private final int[][] columnsByPlace;

  private JsonShape(List<String> around, int[][] columnsByPlace) {
    this.around = around.stream().map(String::toCharArray).toArray(char[][]::new);
    this.columnsByPlace = columnsByPlace;
  }

  /** The text around the scalars of a well-formed record; null if one of them is not plain. */
  static @Nullable List<String> outline(char[] record, JsonParser parser) {
    List<String> around = new ArrayList<>();
    int end = 0;
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token.isScalarValue()) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        around.add(new String(record, end, start - end));
        end = endOfScalar(record, start);
        if (end == NOT_PLAIN) {
          return null;
        }
      }
    }
    around.add(new String(record, end, record.length - end));
    return around;
  }

  /** A record of that outline, in which each scalar is the number of its place. */
  static char[] numbered(List<String> outline) {
    StringBuilder record = new StringBuilder(outline.get(0));
    for (int place = 0; place < outline.size() - 1; place++) {
      record.append(place).append(outline.get(place + 1));
    }
    return record.toString().toCharArray();
  }

  /** Takes the cells of the numbered record. Null if a column takes an object or an array. */
  static @Nullable JsonShape of(List<String> outline, Cells numbered) {
    int[][] columnsByPlace = new int[outline.size() - 1][0];
    for (int column = 0; column < numbered.fields().size(); column++) {
      CharSequence text = numbered.text(column);
      if (text != null) {
        if (!isDigit(text.charAt(0))) {
          return null;
        }
        int place = Integer.parseInt(text.toString());
        columnsByPlace[place] =
            IntStream.concat(IntStream.of(columnsByPlace[place]), IntStream.of(column)).toArray();
      }
    }
    return new JsonShape(outline, columnsByPlace);
  }

  @Override
  public int scan(char[] chars, int from, SimpleValues simple, Cells cells) {
    int at = after(around[0], chars, from);
    for (int place = 0; place < columnsByPlace.length && at != NOT_PLAIN; place++) {
      int[] columns = columnsByPlace[place];
      int end = columns.length == 1 ? readSimple(columns[0], chars, at, simple) : NOT_PLAIN;
      end = end != NOT_PLAIN ? end : set(columns, chars, at, cells);
      at = end == NOT_PLAIN ? NOT_PLAIN : after(around[place + 1], chars, end);
    }
    return at;
  }

  private static int readSimple(int column, char[] chars, int from, SimpleValues simple) {
    if (chars[from] != '"') {
      return simple.readNumber(column, chars, from);
    }
    int end = simple.read(column, chars, from + 1, '"', '"');
    if (end != NOT_PLAIN && chars[end] != '"') {
      simple.undo();
      return NOT_PLAIN;
    }
    return end == NOT_PLAIN ? NOT_PLAIN : end + 1;
  }

  private static int set(int[] columns, char[] chars, int from, Cells cells) {
    int end = endOfScalar(chars, from);
    char first = chars[from];
    if (end != NOT_PLAIN && first != 'n') {
      int quotes = first == '"' ? 1 : 0;
      cells.set(columns, chars, from + quotes, end - quotes, first == '-' || isDigit(first));
    }
    return end;
  }

  private static int after(char[] expected, char[] chars, int from) {
    for (int i = 0; i < expected.length; i++) {
      if (chars[from + i] != expected[i]) {
        return NOT_PLAIN;
      }
    }
    return from + expected.length;
  }

  private static int endOfScalar(char[] chars, int from) {
    return switch (chars[from]) {
      case '"' -> endOfString(chars, from + 1);
      case 't' -> after(TRUE, chars, from);
      case 'f' -> after(FALSE, chars, from);
      case 'n' -> after(NULL, chars, from);
      default -> endOfNumber(chars, chars[from] == '-' ? from + 1 : from);
    };
  }

  private static int endOfString(char[] chars, int from) {
    int at = from;
    while (chars[at] != '"' && chars[at] != '\\' && Text.isOrdinary(chars[at])) {
      at++;
    }
    return chars[at] == '"' ? at + 1 : NOT_PLAIN;
  }

  private static int endOfNumber(char[] chars, int from) {
    int at = chars[from] == '0' ? from + 1 : endOfDigits(chars, from);
    if (at != NOT_PLAIN && chars[at] == '.') {
      at = endOfDigits(chars, at + 1);
    }
    if (at != NOT_PLAIN && (chars[at] == 'e' || chars[at] == 'E')) {
      at = endOfDigits(chars, chars[at + 1] == '-' || chars[at + 1] == '+' ? at + 2 : at + 1);
    }
    return at;
  }

  private static int endOfDigits(char[] chars, int from) {
    int at = from;
    while (isDigit(chars[at])) {
      at++;
    }
    return at == from || at - from > MAX_DIGITS ? NOT_PLAIN : at;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
