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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects as rows, token by token. A value that no column wants is only skipped. */
final class JsonRows implements RowReader {
  private final JsonFactory factory = Json.newFactory();
  private final PathTree root = new PathTree();
  private final Text text;
  private final JsonRecords records;
  private final Cells cells;
  private long objects;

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
    for (int length = records.next(); length != Text.END; length = records.next()) {
      String fault = text.fault(length);
      fault = fault != null ? fault : parse(length);
      fault = fault != null ? fault : cells.copyTo(collector);
      if (fault == null) {
        collector.accept(text.line());
      } else {
        collector.reject(text.line(), fault, text.record(length));
      }
    }
    if (objects > 0) {
      cells.fields().forEach(field -> warnIfNeverSeen(field, collector));
    }
  }

  /** Fills the cells. Gives the fault, or null if there is none. */
  private @Nullable String parse(int length) throws IOException {
    cells.clear();
    try (JsonParser parser = factory.createParser(text.chars(), text.start(), length)) {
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
      value = new String(text.chars(), text.start() + from, to - from);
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
