package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.text.Printable;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads JSON objects into cells, token by token. A value that no column wants is only skipped. */
final class JsonObjects {
  private static final int MAX_SHAPES = 8;
  private static final int MAX_SHAPE_LENGTH = 10_000;

  /**
   * Shapes are learnt from this many first records that are parsed, and then from one in as many.
   */
  private static final int SAMPLE = 200;

  private final Map<List<String>, LineScanner> shapes = new LinkedHashMap<>();
  private final JsonFactory factory = Json.newFactory();
  private final PathTree root = new PathTree();
  private final Cells cells;
  private List<LineScanner> scanners = List.of();
  private long objects;

  /** The buffer and the offset of the record that is being parsed. */
  private char[] chars = {};

  private int start;

  JsonObjects(Cells cells) {
    this.cells = cells;
    for (int column = 0; column < cells.fields().size(); column++) {
      root.add(FieldPath.of(cells.fields().get(column)).steps(), column);
    }
  }

  /** The short ways to read a line that have been learnt. */
  List<LineScanner> shapes() {
    return scanners;
  }

  /** Takes a line that has just been parsed without a fault. Overwrites the cells. */
  void learnShape(char[] chars, int start, int length) {
    boolean isSampled = objects < SAMPLE || objects % SAMPLE == 0;
    if (!isSampled || shapes.size() == MAX_SHAPES || length > MAX_SHAPE_LENGTH) {
      return;
    }
    char[] record = Arrays.copyOfRange(chars, start, start + length);
    List<String> outline;
    try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), record)) {
      outline = JsonShape.outline(record, parser);
    }
    if (outline != null && !shapes.containsKey(outline)) {
      char[] numbered = JsonShape.numbered(outline);
      JsonShape shape =
          parse(numbered, 0, numbered.length) == null ? JsonShape.of(outline, cells) : null;
      if (shape != null) {
        shapes.put(outline, shape);
        scanners = List.copyOf(shapes.values());
      }
    }
  }

  /** Fills the cells. Gives the fault, or null if there is none. */
  @Nullable String parse(char[] chars, int start, int length) {
    this.chars = chars;
    this.start = start;
    cells.clear();
    try (JsonParser parser =
        factory.createParser(ObjectReadContext.empty(), chars, start, length)) {
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_OBJECT
          && !(first == JsonToken.START_ARRAY && root.takesArrays())) {
        return Json.NOT_AN_OBJECT;
      }
      objects++;
      value(parser, root);
      return parser.nextToken() == null ? null : Json.MORE_THAN_ONE;
    } catch (JacksonException e) {
      return Json.fault(e);
    } catch (ValueException e) {
      return e.getMessage();
    }
  }

  private void value(JsonParser parser, @Nullable PathTree tree) {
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
      value = parser.getString();
    }
    for (int column : tree.columns()) {
      cells.set(column, value, token.isNumeric());
    }
  }

  private void children(JsonParser parser, PathTree tree) {
    if (tree.isLeaf()) {
      parser.skipChildren();
    } else if (parser.isExpectedStartObjectToken()) {
      for (String key = parser.nextName(); key != null; key = parser.nextName()) {
        parser.nextToken();
        value(parser, tree.member(key, objects, cells));
      }
    } else if (parser.isExpectedStartArrayToken()) {
      for (int position = 0; parser.nextToken() != JsonToken.END_ARRAY; position++) {
        value(parser, tree.element(position));
      }
    }
  }

  void warnOfFieldsNeverSeen(Collector collector) {
    if (objects > 0) {
      cells.fields().forEach(field -> warnIfNeverSeen(field, collector));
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
                  keys.isEmpty() ? "" : "; the fields are " + Printable.list(keys)));
    }
  }
}
