package io.millrace.connector.file;

/** Scans lines whose cells have no quotes, or have them around text that needs no escape. */
final class PlainCsv implements LineScanner {
  private final char delimiter;
  private final char quote;
  private final int[][] columnsByPosition;
  private final int fewest;
  private final int usedCells;

  /** No cell after the used ones may have a value. */
  PlainCsv(Header header, int[][] columnsByPosition, int usedCells) {
    delimiter = header.dialect().delimiter();
    quote = header.dialect().quote();
    fewest = header.fewest();
    this.columnsByPosition = columnsByPosition;
    this.usedCells = usedCells;
  }

  @Override
  public int scan(char[] chars, int from, Cells cells) {
    int filled = 0;
    for (int at = from, count = 1; ; at++, count++) {
      int start = at;
      int end;
      if (chars[at] == quote) {
        end = endOfText(chars, ++start, quote);
        if (end == start || chars[end] != quote) {
          return NOT_PLAIN;
        }
        at = end + 1;
      } else {
        at = endOfText(chars, start, delimiter);
        end = at;
        while (start < end && chars[start] == ' ') {
          start++;
        }
        while (start < end && chars[end - 1] == ' ') {
          end--;
        }
      }
      if (start < end) {
        filled = count;
        if (count <= columnsByPosition.length) {
          cells.set(columnsByPosition[count - 1], chars, start, end, false);
        }
      }
      if (chars[at] != delimiter || chars[at] == '\n') {
        return count >= fewest && filled > 0 && filled <= usedCells ? at : NOT_PLAIN;
      }
    }
  }

  private int endOfText(char[] chars, int from, char stop) {
    int at = from;
    while (chars[at] != stop && chars[at] != quote && Text.isOrdinary(chars[at])) {
      at++;
    }
    return at;
  }
}
