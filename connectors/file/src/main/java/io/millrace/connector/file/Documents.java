package io.millrace.connector.file;

import io.millrace.api.Endpoint;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import io.millrace.spi.SourceRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads texts that are whole in memory, such as the bodies of requests, like files that have no
 * options. It keeps the shapes of JSON that it has learnt, and is for one thread at a time.
 */
public final class Documents {
  private static final int LEAST_BUFFER = 1 << 13;

  private final SourceRequest request;
  private final Cells cells;
  private final JsonObjects objects;
  private final Map<@Nullable FileFormat, Options> options = new HashMap<>();

  /** Takes the name and the columns of the stream that the rows are for. */
  public Documents(String stream, List<Field> fields) {
    request = new SourceRequest(stream, fields, Endpoint.file(stream), Path.of(""));
    cells = new Cells(fields, options(null).numbers(), options(null).nulls());
    objects = new JsonObjects(cells);
  }

  private Options options(@Nullable FileFormat format) {
    return options.computeIfAbsent(
        format,
        _ -> Options.forInput(request.endpoint(), Path.of(format == null ? "" : "." + format)));
  }

  /**
   * Reads up to the first row, and gives what reads the rest. An array that is cut short ends with
   * a rejected row that says so.
   *
   * @param name what messages call the text
   * @param format null if it is to be found
   * @throws io.millrace.api.DeploymentException if a header lacks a column
   */
  public Consumer<Collector> open(
      String name, byte[] bytes, Charset encoding, @Nullable FileFormat format) {
    int buffer = Math.min(Text.WIDE, LEAST_BUFFER + bytes.length);
    Text text = new Text(new ByteArrayInputStream(bytes), encoding, buffer);
    try {
      RowReader rows = rows(name, text, options(format));
      return collector -> read(rows, text, collector);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private RowReader rows(String name, Text text, Options options) throws IOException {
    FileFormat format = options.formatOf(text);
    if (!format.isJson()) {
      return new CsvRows(text, Header.find(text, name, request, options, null), cells);
    }
    return new JsonRows(text, JsonRecords.ofWhole(text, format), cells, objects);
  }

  private static void read(RowReader rows, Text text, Collector collector) {
    try {
      rows.read(collector);
    } catch (IOException e) {
      collector.reject(text.line(), "the text is cut short: " + e.getMessage(), "");
    }
  }
}
