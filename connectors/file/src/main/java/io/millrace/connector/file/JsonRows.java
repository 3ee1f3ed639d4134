package io.millrace.connector.file;

import io.millrace.spi.Collector;
import java.io.IOException;

/** Reads the JSON objects of a text as rows. */
final class JsonRows implements RowReader {
  private final Text text;
  private final Cells cells;
  private final JsonObjects objects;
  private final JsonRecords records;

  JsonRows(Text text, FileFormat format, Cells cells) throws IOException {
    this(text, new JsonRecords(text, format), cells, new JsonObjects(cells));
  }

  JsonRows(Text text, JsonRecords records, Cells cells, JsonObjects objects) {
    this.text = text;
    this.records = records;
    this.cells = cells;
    this.objects = objects;
  }

  @Override
  public void read(Collector collector) throws IOException {
    PlainLines plain = new PlainLines(text, cells, objects::shapes);
    JsonRecords.Lines lines = () -> plain.nextOtherLine(collector);
    for (int length = records.next(lines); length != Text.END; length = records.next(lines)) {
      String fault = text.fault(length);
      fault = fault != null ? fault : objects.parse(text.chars(), text.start(), length);
      fault = fault != null ? fault : cells.copyTo(collector);
      if (fault != null) {
        collector.reject(text.line(), fault, text.record(length));
        continue;
      }
      collector.accept(text.line());
      if (records.areLines()) {
        objects.learnShape(text.chars(), text.start(), length);
      }
    }
    objects.warnOfFieldsNeverSeen(collector);
  }
}
