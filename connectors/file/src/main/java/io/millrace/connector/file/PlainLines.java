package io.millrace.connector.file;

import io.millrace.spi.Collector;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/**
 * The short way through a text. All cores read the lines that are in its buffer, each as if it
 * began a record. Those that are plain, and did begin one, go straight to the collector. Every
 * other line is left to the format's reader, which alone finds faults.
 */
final class PlainLines {
  private static final int BLOCK = 1 << 15;

  /** Bounds what is read ahead once a long record has made the buffer grow. */
  private static final int MAX_AHEAD = Text.WIDE;

  private final Text text;
  private final Cells cells;
  private final Supplier<List<LineScanner>> scanners;
  private final List<Block> blocks;

  /** What has been read ahead: so many blocks, up to an offset, after so many fills of the text. */
  private int count;

  private int aheadTo;
  private long fills = -1;

  /** Takes the scanners that what has been read so far allows; at first there may be none. */
  PlainLines(Text text, Cells cells, Supplier<List<LineScanner>> scanners) {
    this.text = text;
    this.cells = cells;
    this.scanners = scanners;
    blocks = cells.blocks;
  }

  /** As {@link Text#nextLine()}, after handing over any plain lines. */
  int nextOtherLine(Collector collector) throws IOException {
    int length = text.nextLine();
    while (length != Text.END && send(collector)) {
      length = text.nextLine();
    }
    return length;
  }

  private boolean send(Collector collector) {
    if (fills != text.fills() || text.start() >= aheadTo) {
      readAhead(scanners.get());
    }
    for (int i = 0; i < count; i++) {
      if (text.start() < blocks.get(i).end()) {
        return blocks.get(i).send(text, collector);
      }
    }
    return false;
  }

  private void readAhead(List<LineScanner> known) {
    count = 0;
    if (known.isEmpty()) {
      return;
    }
    char[] chars = text.chars();
    fills = text.fills();
    aheadTo = Math.min(text.limit(), text.start() + MAX_AHEAD);
    for (int from = text.start(), cut = from; cut < aheadTo; ) {
      int searched = cut;
      cut = Math.min(aheadTo, cut + BLOCK);
      int to = cut;
      while (to > searched && chars[to - 1] != '\n') {
        to--;
      }
      if (to > searched) {
        addBlock(from, to);
        from = to;
      }
    }
    blocks.subList(0, count).parallelStream().forEach(block -> block.read(chars, known));
  }

  private void addBlock(int from, int to) {
    if (count == blocks.size()) {
      blocks.add(new Block(cells.copy()));
    }
    blocks.get(count++).cover(from, to);
  }
}
