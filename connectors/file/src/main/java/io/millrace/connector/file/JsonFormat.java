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

    /**
     * Texts follow each other here until it is full, as in a file's buffer. So it stays in a cache,
     * and a time that the last text had too is not parsed again.
     */
    private final CharBuffer shared = CharBuffer.allocate(1 << 13);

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
      CharBuffer line = room(length);
      int start = line.position();
      return parse(line.put(text), start, row);
    }

    @Override
    public @Nullable String parse(ByteBuffer text, RowBuilder row) {
      if (text.remaining() > Text.MAX_RECORD) {
        return Text.tooLong();
      }
      CharBuffer line = room(text.remaining());
      int start = line.position();
      int first = text.position();
      boolean isText = !utf8.reset().decode(text, line, true).isError();
      text.position(first);
      return isText ? parse(line, start, row) : "the record is not UTF-8 text";
    }

    /** A buffer with room for a text of that length, and a line break. */
    private CharBuffer room(int length) {
      if (length < shared.remaining()) {
        return shared;
      }
      simple.forget();
      if (length < shared.capacity()) {
        return shared.clear();
      }
      shared.position(shared.limit()); // so that the next text forgets this one
      return CharBuffer.allocate(length + 1);
    }

    /** The text ends at the buffer's position. */
    private @Nullable String parse(CharBuffer buffer, int start, RowBuilder row) {
      int end = buffer.position();
      char[] line = buffer.put('\n').array();
      List<LineScanner> shapes = objects.shapes();
      for (int i = 0; i < shapes.size(); i++) {
        cells.clear();
        values.truncate(0);
        if (shapes.get(i).scan(line, start, simple, cells) == end) {
          values.replay(0, values.size(), row);
          return cells.copyTo(row);
        }
      }
      String fault = objects.parse(line, start, end - start);
      fault = fault != null ? fault : cells.copyTo(row);
      if (fault == null && endOfLine(line, start) == end) {
        objects.learnShape(line, start, end - start);
      }
      return fault;
    }

    private static int endOfLine(char[] line, int start) {
      int end = start;
      while (line[end] != '\n') {
        end++;
      }
      return end;
    }
  }
}
