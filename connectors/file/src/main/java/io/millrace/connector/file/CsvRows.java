package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.spi.Collector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the records after a header as rows. A cell that no column wants is never made a String. */
final class CsvRows implements RowReader, CsvRecords.CellHandler {
  private final Text text;
  private final Header header;
  private final Cells cells;
  private final CsvRecords records;
  private final int[][] columnsByPosition;

  /**
   * After a stray quote, the lines that it took in are read again as records. Those before this one
   * may not span lines themselves, so that no line is parsed more than three times.
   */
  private long spanFrom;

  private long emptyRecords;

  /**
   * The cells up to the last that has had a value in a record of a right width; 0 before there is
   * one. Spreadsheets leave out the separators of empty columns after it.
   */
  private int usedCells;

  CsvRows(Text text, Header header, Cells cells) {
    this.text = text;
    this.header = header;
    this.cells = cells;
    records = new CsvRecords(text, header.dialect(), this);
    List<Integer> positions = header.positions();
    int width = positions.stream().mapToInt(position -> position + 1).max().orElse(0);
    columnsByPosition = new int[Math.min(width, Text.MAX_RECORD + 1)][];
    Arrays.fill(columnsByPosition, new int[0]);
    IntStream.range(0, positions.size())
        .filter(column -> positions.get(column) >= 0 && positions.get(column) <= Text.MAX_RECORD)
        .boxed()
        .collect(Collectors.groupingBy(positions::get))
        .forEach((position, columns) ->
            columnsByPosition[position] = columns.stream().mapToInt(c -> c).toArray());
  }

  Header header() {
    return header;
  }

  @Override
  public boolean wants(int position) {
    return position < columnsByPosition.length && columnsByPosition[position].length > 0;
  }

  @Override
  public void take(int position, @Nullable String cell) {
    for (int column : columnsByPosition[position]) {
      cells.set(column, cell, false);
    }
  }

  @Override
  public void read(Collector collector) throws IOException {
    PlainLines lines = new PlainLines(text, cells, this::scanners);
    for (int length; (length = lines.nextOtherLine(collector)) != Text.END; ) {
      String fault = length > Text.MAX_RECORD ? text.fault(length) : parse(length);
      if (fault != null) {
        collector.reject(text.line(), fault, text.record(length));
        text.skipLine(length);
        continue;
      }
      send(collector);
      if (records.lines() == 1) {
        text.skipLine(length);
      } else {
        text.skip(records.length());
      }
    }
    if (emptyRecords > 0) {
      collector.warn("lines with only empty cells were skipped: " + emptyRecords);
    }
  }

  private List<LineScanner> scanners() {
    return usedCells == 0 || header.dialect().isWhitespace()
        ? List.of()
        : List.of(new PlainCsv(header, columnsByPosition, usedCells));
  }

  private @Nullable String parse(int length) throws IOException {
    cells.clear();
    String fault = records.parse(length, text.line() >= spanFrom);
    if (fault != null) {
      spanFrom = Math.max(spanFrom, text.line() + records.lines() - 1);
    }
    return fault;
  }

  private void send(Collector collector) {
    if (records.filled() == 0) {
      emptyRecords++;
      return;
    }
    if (header.isQuoted() && records.isAllQuoted()) {
      cells.clearEmpty();
    }
    String fault = text.fault(records.length());
    fault = fault != null ? fault : widthFault();
    fault = fault != null ? fault : cells.copyTo(collector);
    if (fault == null) {
      collector.accept(text.line());
    } else {
      String span = records.lines() == 1 ? "" : " (the record has " + records.lines() + " lines)";
      collector.reject(text.line(), fault + span, text.record(records.length()));
    }
  }

  private @Nullable String widthFault() {
    if (records.count() < header.fewest() && (usedCells == 0 || records.count() < usedCells)) {
      return "the record has " + records.count() + " of its " + header.fewest() + " cells";
    }
    if (records.filled() > header.most()) {
      return "the record has %s cells, and the header %s; put quotes around a value with %s in it"
          .formatted(
              records.filled(), header.most(), quote(String.valueOf(header.dialect().delimiter())));
    }
    usedCells = Math.max(usedCells, records.filled());
    return null;
  }
}
