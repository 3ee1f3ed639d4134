package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Parses one record at the start of a text, and leaves the text where it is. FastCSV gets one line
 * at a time, and asks for the next only inside quotes, where any line break is read as {@code \n}.
 */
final class CsvRecords {
  /** Takes the cells of a record. An empty cell without quotes is null. */
  interface CellHandler {
    boolean wants(int position);

    void take(int position, @Nullable String cell);
  }

  private final Text text;
  private final Dialect dialect;
  private final CellHandler handler;
  private Iterator<Boolean> parser;

  /** Offsets in the text: what the parser has had, and the end of the line that it is in. */
  private int fed;

  private int end;
  private int lines;
  private boolean maySpanLines;
  private boolean isUnclosed;
  private boolean isInQuotes;
  private int count;
  private int filled;
  private boolean isAllQuoted;

  CsvRecords(Text text, Dialect dialect, CellHandler handler) {
    this.text = text;
    this.dialect = dialect;
    this.handler = handler;
    parser = newParser();
  }

  private Iterator<Boolean> newParser() {
    return dialect.parser().build(new Splitter(), new Feed()).iterator();
  }

  /** Hands over the cells of the record whose first line is this long. Gives its fault, or null. */
  @Nullable String parse(int firstLine, boolean maySpanLines) throws IOException {
    this.maySpanLines = maySpanLines;
    fed = 0;
    end = firstLine;
    lines = 1;
    count = 0;
    filled = 0;
    isAllQuoted = true;
    isUnclosed = false;
    isInQuotes = false;
    if (dialect.isWhitespace() || text.has(dialect.quote(), 0, firstLine)) {
      return parseWithQuotes();
    }
    split(text.chars(), text.start(), text.start() + firstLine);
    return null;
  }

  private @Nullable String parseWithQuotes() throws IOException {
    try {
      parser.next();
      if (!isUnclosed) {
        return null;
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() != null) {
        throw e.getCause() instanceof RuntimeException fromCollector ? fromCollector : e;
      }
    }
    parser = newParser();
    int cell = isUnclosed ? count : count + 1;
    if (isUnclosed || lines > 1) {
      return "the quote that opens cell " + cell + " is not closed";
    }
    return ("cell " + cell + " goes on after its closing quote;")
        + " double a quote that is part of the text, or add WITH (quote = 'none')";
  }

  /** A line without quotes needs no parser, and takes half the time without one. */
  private void split(char[] chars, int start, int end) {
    char delimiter = dialect.delimiter();
    int from = start;
    for (int i = start; i < end; i++) {
      if (chars[i] == delimiter) {
        cell(chars, from, i - from, false);
        from = i + 1;
      }
    }
    cell(chars, from, end - from, false);
  }

  private void cell(char[] chars, int offset, int length, boolean quoted) {
    int from = offset;
    int to = offset + length;
    while (!quoted && from < to && chars[from] <= ' ') {
      from++;
    }
    while (!quoted && from < to && chars[to - 1] <= ' ') {
      to--;
    }
    boolean isAbsent = from == to && !quoted;
    if (isAbsent && dialect.isWhitespace()) {
      return;
    }
    if (handler.wants(count)) {
      handler.take(count, isAbsent ? null : new String(chars, from, to - from));
    }
    count++;
    isAllQuoted &= quoted;
    filled = from == to ? filled : count;
  }

  /** The characters that the parser has looked at. */
  int length() {
    return end;
  }

  int lines() {
    return lines;
  }

  /** The cells of the record. */
  int count() {
    return count;
  }

  /** The cells up to the last one that is not empty. */
  int filled() {
    return filled;
  }

  boolean isAllQuoted() {
    return isAllQuoted;
  }

  private final class Splitter extends AbstractBaseCsvCallbackHandler<Boolean> {
    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
      cell(chars, offset, length, quoted);
    }

    @Override
    protected Boolean buildRecord() {
      return true;
    }
  }

  private final class Feed extends Reader {
    @Override
    public int read(char[] into, int offset, int room) throws IOException {
      if (fed > end && !takeNextLine()) {
        isUnclosed = true;
        return -1;
      }
      int length = Math.min(room, end - fed);
      System.arraycopy(text.chars(), text.start() + fed, into, offset, length);
      if (dialect.isWhitespace()) {
        replaceTabs(into, offset, length);
      }
      if (length < room) {
        into[offset + length++] = '\n';
      }
      fed += length;
      return length;
    }

    private boolean takeNextLine() throws IOException {
      if (!maySpanLines || isUnclosed || text.peek(end) == Text.END) {
        return false;
      }
      fed = text.peek(end) == '\r' && text.peek(end + 1) == '\n' ? end + 2 : end + 1;
      end = text.endOfLine(fed);
      lines++;
      return end <= Text.MAX_RECORD;
    }

    private void replaceTabs(char[] chars, int offset, int length) {
      for (int i = offset; i < offset + length; i++) {
        isInQuotes ^= chars[i] == dialect.quote();
        chars[i] = chars[i] == '\t' && !isInQuotes ? ' ' : chars[i];
      }
    }

    @Override
    public void close() {}
  }
}
