package io.millrace.connector.file;

import io.millrace.spi.Field;
import io.millrace.spi.Format;
import io.millrace.spi.RowBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON object a text, read as in a file that has no options. */
public final class JsonFormat implements Format {
  @Override
  public String name() {
    return "json";
  }

  @Override
  public Parser parser(List<Field> fields) {
    Cells cells = new Cells(fields, new NumberStyle('.', NumberStyle.NO_GROUPING), Set.of());
    Recording values = new Recording();
    return new ObjectParser(cells, new JsonObjects(cells), new SimpleValues(cells, values), values);
  }

  private record ObjectParser(
      Cells cells, JsonObjects objects, SimpleValues simple, Recording values) implements Parser {
    @Override
    public @Nullable String parse(String text, RowBuilder row) {
      int length = text.length();
      if (length > Text.MAX_RECORD) {
        return Text.tooLong();
      }
      char[] line = new char[length + 1];
      text.getChars(0, length, line, 0);
      line[length] = '\n';
      for (LineScanner shape : objects.shapes()) {
        cells.clear();
        simple.forget();
        if (shape.scan(line, 0, simple, cells) == length) {
          values.replay(0, values.size(), row);
          return cells.copyTo(row);
        }
      }
      try {
        String fault = objects.parse(line, 0, length);
        fault = fault != null ? fault : cells.copyTo(row);
        if (fault == null && text.indexOf('\n') < 0) {
          objects.learnShape(line, 0, length);
        }
        return fault;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
