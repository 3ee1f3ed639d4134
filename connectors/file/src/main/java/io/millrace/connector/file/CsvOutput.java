package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.spi.ResultFields;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV that keeps NULL apart from the empty string. Queries that share a file share a header,
 * which has the columns of them all.
 */
final class CsvOutput implements RowWriter {
  private static final Pattern HARMLESS = Pattern.compile("[-+]?+\\d*+(\\.\\d++)?+");

  private final CsvWriter csv;
  private final List<ResultFields> results;
  private final List<String> header;
  private final int[][] positions;
  private final @Nullable String[] cells;
  private final boolean escapesFormulas;
  private boolean owesHeader;

  CsvOutput(OutputStream bytes, List<ResultFields> results, Options options) {
    this.results = results;
    csv =
        CsvWriter.builder()
            .fieldSeparator(options.usualDelimiter())
            .commentCharacter(options.usualDelimiter() == '#' ? '%' : '#')
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new KeepSpaces())
            .build(bytes);
    header = header(results);
    positions =
        results.stream()
            .map(r -> r.names().stream().mapToInt(header::indexOf).toArray())
            .toArray(int[][]::new);
    cells = new String[header.size()];
    escapesFormulas = options.escapeFormulas();
    owesHeader = options.header();
  }

  static List<String> header(List<ResultFields> results) {
    return Stream.concat(
            results.stream().flatMap(r -> r.names().stream().limit(r.firstColumn())),
            results.stream().flatMap(r -> r.names().stream()))
        .distinct()
        .toList();
  }

  @Override
  public void resume() {
    owesHeader = false;
  }

  @Override
  public void write(int query, Row row) throws IOException {
    writeHeader();
    ResultFields fields = results.get(query);
    Arrays.fill(cells, null);
    for (int field = 0; field < positions[query].length; field++) {
      String text = fields.text(row, field);
      boolean isText = text != null && fields.type(field).kind() == Type.Kind.VARCHAR;
      cells[positions[query][field]] = isText ? defuse(requireNonNull(text)) : text;
    }
    writeCells();
  }

  private void writeHeader() throws IOException {
    if (owesHeader) {
      owesHeader = false;
      Arrays.setAll(cells, i -> defuse(header.get(i)));
      writeCells();
    }
  }

  private void writeCells() throws IOException {
    try {
      csv.writeRecord(cells);
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** A sign alone and a signed number are no formulas, so {@code _op} reads back as it is. */
  private String defuse(String text) {
    String start = text.stripLeading();
    boolean isFormula =
        !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0 && !isHarmless(start);
    return escapesFormulas && isFormula ? "'" + text : text;
  }

  private static boolean isHarmless(String text) {
    return text.equals("+") || text.equals("-") || HARMLESS.matcher(text).matches();
  }

  @Override
  public void flush() throws IOException {
    csv.flush();
  }

  @Override
  public void finish() throws IOException {
    writeHeader();
    flush();
  }

  private static final class KeepSpaces implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      return value.charAt(0) <= ' ' || value.charAt(value.length() - 1) <= ' ';
    }
  }
}
