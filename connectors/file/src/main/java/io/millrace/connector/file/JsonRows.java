package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects as rows, token by token. A value that no column wants is only skipped. */
final class JsonRows implements RowReader {
  private static final int MAX_SHAPES = 8;
  private static final int MAX_SHAPE_LENGTH = 10_000;

  /**
   * Shapes are learnt from this many first records that are parsed, and then from one in as many.
   */
  private static final int SAMPLE = 200;

  private final Map<List<String>, LineScanner> shapes = new LinkedHashMap<>();
  private final JsonFactory factory = Json.newFactory();
  private final PathTree root = new PathTree();
  private final Text text;
  private final JsonRecords records;
  private final Cells cells;
  private long objects;

  /** The buffer and the offset of the record that is being parsed. */
  private char[] chars = {};

  private int start;

  JsonRows(Text text, FileFormat format, Cells cells) throws IOException {
    this.text = text;
    this.cells = cells;
    for (int column = 0; column < cells.fields().size(); column++) {
      root.add(FieldPath.of(cells.fields().get(column)).steps(), column);
    }
    records = new JsonRecords(text, format);
  }

  @Override
  public void read(Collector collector) throws IOException {
    PlainLines plain = new PlainLines(text, cells, () -> List.copyOf(shapes.values()));
    JsonRecords.Lines lines = () -> plain.nextOtherLine(collector);
    for (int length = records.next(lines); length != Text.END; length = records.next(lines)) {
      String fault = text.fault(length);
      fault = fault != null ? fault : parse(text.chars(), text.start(), length);
      fault = fault != null ? fault : cells.copyTo(collector);
      if (fault == null) {
        collector.accept(text.line());
        learnShape(length);
      } else {
        collector.reject(text.line(), fault, text.record(length));
      }
    }
    if (objects > 0) {
      cells.fields().forEach(field -> warnIfNeverSeen(field, collector));
    }
  }

  private void learnShape(int length) throws IOException {
    boolean isSampled = objects < SAMPLE || objects % SAMPLE == 0;
    if (!isSampled
        || !records.areLines()
        || shapes.size() == MAX_SHAPES
        || length > MAX_SHAPE_LENGTH) {
      return;
    }
    char[] record = Arrays.copyOfRange(text.chars(), text.start(), text.start() + length);
    List<String> outline;
    try (JsonParser parser = factory.createParser(record)) {
      outline = JsonShape.outline(record, parser);
    }
    if (outline != null && !shapes.containsKey(outline)) {
      char[] numbered = JsonShape.numbered(outline);
      JsonShape shape =
          parse(numbered, 0, numbered.length) == null ? JsonShape.of(outline, cells) : null;
      if (shape != null) {
        shapes.put(outline, shape);
      }
    }
  }

  /** Fills the cells. Gives the fault, or null if there is none. */
  private @Nullable String parse(char[] chars, int start, int length) throws IOException {
    this.chars = chars;
    this.start = start;
    cells.clear();
    try (JsonParser parser = factory.createParser(chars, start, length)) {
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_OBJECT
          && !(first == JsonToken.START_ARRAY && root.takesArrays())) {
        return Json.NOT_AN_OBJECT;
      }
      objects++;
      value(parser, root);
      return parser.nextToken() == null ? null : Json.MORE_THAN_ONE;
    } catch (JsonProcessingException e) {
      return Json.fault(e);
    } catch (ValueException e) {
      return e.getMessage();
    }
  }

  private void value(JsonParser parser, @Nullable PathTree tree) throws IOException {
    if (tree == null) {
      parser.skipChildren();
      return;
    }
    tree.visit(objects);
    JsonToken token = parser.currentToken();
    if (tree.columns().length == 0) {
      children(parser, tree);
      return;
    }
    String value = null;
    if (token.isStructStart()) {
      int from = (int) parser.currentLocation().getCharOffset() - 1;
      children(parser, tree);
      int to = (int) parser.currentLocation().getCharOffset();
      value = new String(chars, start + from, to - from);
    } else if (token != JsonToken.VALUE_NULL) {
      value = parser.getText();
    }
    for (int column : tree.columns()) {
      cells.set(column, value, token.isNumeric());
    }
  }

  private void children(JsonParser parser, PathTree tree) throws IOException {
    if (tree.isLeaf()) {
      parser.skipChildren();
    } else if (parser.isExpectedStartObjectToken()) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        value(parser, tree.member(key, objects, cells));
      }
    } else if (parser.isExpectedStartArrayToken()) {
      for (int position = 0; parser.nextToken() != JsonToken.END_ARRAY; position++) {
        value(parser, tree.element(position));
      }
    }
  }

  private void warnIfNeverSeen(Field field, Collector collector) {
    FieldPath path = FieldPath.of(field);
    Set<String> keys = field.optional() ? null : root.keysWhereLost(path.steps());
    if (keys != null) {
      collector.warn(
          "no record has the field %s, so column %s is always NULL%s"
              .formatted(
                  quote(path.text()),
                  field.column().name(),
                  keys.isEmpty() ? "" : "; the fields are " + FieldPath.list(keys)));
    }
  }
}
