package io.millrace.connector.file;

import java.util.stream.IntStream;

/** Scans lines whose cells have no quotes, or have them around text that needs no escape. */
final class PlainCsv implements LineScanner {
  private static final int[] NONE = {};

  private final char delimiter;
  private final char quote;
  private final int[][] columnsByPosition;
  private final int fewest;
  private final int usedCells;

  /** Not if a number could run on over the marks of the dialect. */
  private final boolean allowsSimple;

  /** No cell after the used ones may have a value. */
  PlainCsv(Header header, int[][] columnsByPosition, int usedCells) {
    delimiter = header.dialect().delimiter();
    quote = header.dialect().quote();
    allowsSimple =
        IntStream.of(delimiter, quote).allMatch(mark -> "-.0123456789".indexOf(mark) < 0);
    fewest = header.fewest();
    this.columnsByPosition = columnsByPosition;
    this.usedCells = usedCells;
  }

  @Override
  public int scan(char[] chars, int from, SimpleValues simple, Cells cells) {
    int filled = 0;
    for (int at = from, count = 1; ; at++, count++) {
      int[] columns = count <= columnsByPosition.length ? columnsByPosition[count - 1] : NONE;
      int start = at;
      at =
          columns.length == 1 && allowsSimple
              ? readSimple(columns[0], chars, start, simple)
              : NOT_PLAIN;
      if (at != NOT_PLAIN) {
        filled = count;
      } else if (chars[start] == quote) {
        int end = endOfText(chars, ++start, quote);
        if (end == start || chars[end] != quote) {
          return NOT_PLAIN;
        }
        at = end + 1;
        filled = count;
        cells.set(columns, chars, start, end, false);
      } else {
        at = endOfText(chars, start, delimiter);
        filled = setStripped(columns, chars, start, at, cells) ? count : filled;
      }
      if (chars[at] != delimiter || chars[at] == '\n') {
        return count >= fewest && filled > 0 && filled <= usedCells ? at : NOT_PLAIN;
      }
    }
  }

  private int readSimple(int column, char[] chars, int from, SimpleValues simple) {
    int end = simple.read(column, chars, from, delimiter, quote);
    if (end == NOT_PLAIN || chars[end] == delimiter || Text.isLineBreak(chars[end])) {
      return end;
    }
    simple.undo();
    return NOT_PLAIN;
  }

  /** False if the cell has only spaces. */
  private static boolean setStripped(int[] columns, char[] chars, int from, int to, Cells cells) {
    int start = from;
    int end = to;
    while (start < end && chars[start] == ' ') {
      start++;
    }
    while (start < end && chars[end - 1] == ' ') {
      end--;
    }
    if (start < end) {
      cells.set(columns, chars, start, end, false);
    }
    return start < end;
  }

  private int endOfText(char[] chars, int from, char stop) {
    int at = from;
    while (chars[at] != stop && chars[at] != quote && Text.isOrdinary(chars[at])) {
      at++;
    }
    return at;
  }
}
