package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.runtime.text.Printable;
import io.millrace.spi.ResultFields;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes aligned columns for people to read. Rows are held back a page at a time, so that columns
 * can be sized and each query's rows kept together. A heading is repeated only if it has changed.
 */
public final class TableOutput implements RowWriter {
  private static final int PAGE = 1000;

  /** A longer value is written in full, but does not widen its column. */
  private static final int MAX_WIDTH = 60;

  private final Writer out;
  private final List<Table> tables;
  private @Nullable Table lastShown;
  private int held;

  TableOutput(OutputStream bytes, List<ResultFields> results) {
    out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
    tables =
        results.stream()
            .map(fields -> new Table(fields, results.size() > 1 ? 1 : 0, results.size() > 1))
            .toList();
  }

  /** The lines of a table of a relation's rows, without their times and signs. */
  public static List<String> lines(QueryInfo query, List<Row> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    TableOutput output = new TableOutput(bytes, List.of());
    ResultFields fields = ResultFields.of(List.of(query)).get(0);
    Table table = output.new Table(fields, fields.firstColumn(), false);
    rows.forEach(table::add);
    try {
      table.show();
      output.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8).lines().toList();
  }

  @Override
  public void write(int query, Row row) throws IOException {
    tables.get(query).add(row);
    if (++held == PAGE) {
      flush();
    }
  }

  @Override
  public void flush() throws IOException {
    for (Table table : tables) {
      if (!table.rows.isEmpty()) {
        table.show();
      }
    }
    held = 0;
    out.flush();
  }

  @Override
  public void finish() throws IOException {
    for (Table table : tables) {
      if (!table.rows.isEmpty() || table.owesHeading) {
        table.show();
      }
    }
    out.flush();
  }

  /** The cells of a terminal that the text takes, as far as its scripts tell. */
  private static int width(String text) {
    return text.codePoints().map(TableOutput::width).sum();
  }

  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    if (Character.getType(c) == Character.NON_SPACING_MARK) {
      return 0;
    }
    return switch (Character.UnicodeScript.of(c)) {
      case HAN, HIRAGANA, KATAKANA, HANGUL -> 2;
      default -> 1;
    };
  }

  private final class Table {
    private final ResultFields fields;

    /** The first field that is a column. Where several queries are shown, the name is a title. */
    private final int first;

    private final boolean hasTitle;

    private final String[] names;
    private final int[] widths;
    private final List<String[]> rows = new ArrayList<>();
    private boolean owesHeading = true;

    Table(ResultFields fields, int first, boolean hasTitle) {
      this.fields = fields;
      this.first = first;
      this.hasTitle = hasTitle;
      names = fields.names().stream().map(Printable::escape).toArray(String[]::new);
      widths = Stream.of(names).mapToInt(TableOutput::width).toArray();
    }

    void add(Row row) {
      String[] cells = new String[names.length];
      for (int i = first; i < cells.length; i++) {
        String text = fields.text(row, i);
        cells[i] = text == null ? "NULL" : Printable.escape(text);
        int width = Math.min(MAX_WIDTH, width(cells[i]));
        owesHeading |= width > widths[i];
        widths[i] = Math.max(widths[i], width);
      }
      rows.add(cells);
    }

    void show() throws IOException {
      if (owesHeading || !equals(lastShown)) {
        out.write(lastShown == null ? "" : "\n");
        out.write(!hasTitle ? "" : Printable.escape(fields.query()) + "\n");
        line(names);
        line(IntStream.of(widths).mapToObj("-"::repeat).toArray(String[]::new));
      }
      for (String[] row : rows) {
        line(row);
      }
      rows.clear();
      owesHeading = false;
      lastShown = this;
    }

    private void line(String[] cells) throws IOException {
      for (int i = first; i < cells.length; i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - width(cells[i])));
        boolean isLast = i == cells.length - 1;
        out.write(fields.isNumber(i) ? padding + cells[i] : isLast ? cells[i] : cells[i] + padding);
        out.write(isLast ? "\n" : "  ");
      }
    }
  }
}
