package io.millrace.connector.file;

import io.millrace.runtime.state.IntList;
import io.millrace.spi.Collector;
import java.util.List;

/** Some whole lines of a text, and the values of those that are plain. One thread reads it. */
final class Block {
  private final Cells cells;
  private final Recording values = new Recording();
  private final SimpleValues simple;

  /** For each plain line: where it starts and ends in the buffer, and where its values end. */
  private final IntList starts = new IntList();

  private final IntList ends = new IntList();
  private final IntList valueEnds = new IntList();
  private int from;
  private int to;
  private int next;

  Block(Cells cells) {
    this.cells = cells;
    simple = new SimpleValues(cells, values);
  }

  /** The range of the buffer ends with a {@code \n}. */
  void cover(int from, int to) {
    this.from = from;
    this.to = to;
  }

  int end() {
    return to;
  }

  void read(char[] chars, List<LineScanner> scanners) {
    starts.clear();
    ends.clear();
    valueEnds.clear();

    simple.forget();
    next = 0;
    for (int at = from; at < to; at++) {
      at = readLine(chars, at, scanners);
      while (chars[at] != '\n') {
        at++;
      }
    }
  }

  /** Gives an offset in the line: its end, if it is plain. */
  private int readLine(char[] chars, int start, List<LineScanner> scanners) {
    for (int i = 0; i < scanners.size(); i++) {
      cells.clear();
      int end = scanners.get(i).scan(chars, start, simple, cells);
      if (end != LineScanner.NOT_PLAIN
          && chars[chars[end] == '\r' ? end + 1 : end] == '\n'
          && cells.copyTo(values) == null) {
        starts.add(start);
        ends.add(end);
        valueEnds.add(values.size());
        return end;
      }
      values.truncate(valuesBefore(starts.size()));
    }
    return start;
  }

  private int valuesBefore(int line) {
    return line == 0 ? 0 : valueEnds.get(line - 1);
  }

  /** Hands over plain lines for as long as the text is at one. False if it was at none. */
  boolean send(Text text, Collector collector) {
    while (next < starts.size() && starts.get(next) < text.start()) {
      next++;
    }
    int first = next;
    for (; next < starts.size() && starts.get(next) == text.start(); next++) {
      values.replay(valuesBefore(next), valueEnds.get(next), collector);
      collector.accept(text.line());
      text.skipPlainLine(ends.get(next));
    }
    return next > first;
  }
}
