package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.spi.Field;
import io.millrace.spi.Format;
import io.millrace.spi.RowBuilder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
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
    return new ObjectParser(cells);
  }

  private static final class ObjectParser implements Parser {
    private final Cells cells;
    private final JsonObjects objects;
    private final Recording values = new Recording();
    private final SimpleValues simple;
    private final CharsetDecoder utf8 = UTF_8.newDecoder();

    /** Takes each text that is short enough. Unlike a new array, it is still in a cache. */
    private final char[] buffer = new char[4096];

    ObjectParser(Cells cells) {
      this.cells = cells;
      objects = new JsonObjects(cells);
      simple = new SimpleValues(cells, values);
    }

    @Override
    public @Nullable String parse(String text, RowBuilder row) {
      int length = text.length();
      if (length > Text.MAX_RECORD) {
        return Text.tooLong();
      }
      char[] line = room(length);
      text.getChars(0, length, line, 0);
      return parse(line, length, row);
    }

    @Override
    public @Nullable String parse(ByteBuffer text, RowBuilder row) {
      if (text.remaining() > Text.MAX_RECORD) {
        return Text.tooLong();
      }
      CharBuffer line = CharBuffer.wrap(room(text.remaining()));
      return utf8.reset().decode(text.duplicate(), line, true).isError()
          ? "the record is not UTF-8 text"
          : parse(line.array(), line.position(), row);
    }

    private char[] room(int length) {
      return length < buffer.length ? buffer : new char[length + 1];
    }

    private @Nullable String parse(char[] line, int length, RowBuilder row) {
      line[length] = '\n';
      for (LineScanner shape : objects.shapes()) {
        cells.clear();
        simple.forget();
        if (shape.scan(line, 0, simple, cells) == length) {
          values.replay(0, values.size(), row);
          return cells.copyTo(row);
        }
      }
      String fault = objects.parse(line, 0, length);
      fault = fault != null ? fault : cells.copyTo(row);
      if (fault == null && isOneLine(line, length)) {
        objects.learnShape(line, 0, length);
      }
      return fault;
    }

    private static boolean isOneLine(char[] line, int length) {
      int end = 0;
      while (line[end] != '\n') {
        end++;
      }
      return end == length;
    }
  }
}
