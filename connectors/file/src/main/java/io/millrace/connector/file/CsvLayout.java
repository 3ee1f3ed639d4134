package io.millrace.connector.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The delimiter and the header of a file for which no columns are declared, going by its first
 * records.
 *
 * @param names the cells of the header, which are empty if there is none
 */
record CsvLayout(char delimiter, boolean hasHeader, List<String> names, List<Remark> remarks) {
  private static final int SAMPLE_LINES = 300;
  private static final int SAMPLE_CHARS = 1 << 20;

  /** Of two that do equally well the earlier is taken, since a comma may be a decimal mark. */
  private static final String DELIMITERS = "\t|;,";

  /** A record's cells, up to the last that is not empty. */
  private record Line(long number, int count, List<String> cells) {
    boolean isText() {
      return cells.stream().noneMatch(Profile::isTyped);
    }

    boolean spans(int width) {
      return cells.size() >= width && 2 * cells.stream().filter(c -> !c.isEmpty()).count() >= width;
    }
  }

  /** The first records under one delimiter. */
  private record Sample(char delimiter, List<Line> lines) {
    /** The commonest number of cells, of records that have several. */
    int usual(ToIntFunction<Line> size) {
      return lines.stream()
          .map(size::applyAsInt)
          .filter(cells -> cells > 1)
          .collect(Collectors.groupingBy(cells -> cells, Collectors.counting()))
          .entrySet()
          .stream()
          .max(
              Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
          .map(Map.Entry::getKey)
          .orElse(1);
    }

    /** The records that are split well. A title or a value may have a delimiter by chance. */
    long score() {
      int usual = usual(Line::count);
      int start = 0;
      while (start < lines.size() && lines.get(start).count < usual) {
        start++;
      }
      List<Line> table = lines.subList(start, lines.size());
      long split = table.stream().filter(line -> line.count > 1).count();
      boolean isTable = usual > 1 && 2 * split > table.size() && (split > 1 || start == 0);
      return isTable ? split + table.stream().filter(line -> line.count == usual).count() : 0;
    }
  }

  static CsvLayout of(Path path, Options options, boolean isHeaderGiven) throws IOException {
    List<Remark> remarks = new ArrayList<>();
    Sample sample = bestSample(path, options, remarks);
    int width = sample.score() == 0 ? 1 : sample.usual(line -> line.cells.size());
    List<Line> wide = sample.lines.stream().filter(line -> line.spans(width)).toList();
    if (wide.isEmpty()) {
      throw new IOException(sample.lines.isEmpty() ? "it is empty" : "it has no header");
    }
    Survey.requireFew(wide.get(0).cells.size());
    Line header = !options.header() ? null : header(wide, isHeaderGiven, remarks);
    if (header == null) {
      List<String> names = Collections.nCopies(Math.max(width, sample.usual(Line::count)), "");
      return new CsvLayout(sample.delimiter, false, names, remarks);
    }
    if (!header.equals(sample.lines.get(0))) {
      boolean mayBeRows =
          wide.stream().takeWhile(line -> !line.equals(header)).anyMatch(line -> !line.isText());
      remarks.add(
          Remark.of(
              mayBeRows ? Remark.Kind.DOUBT : Remark.Kind.CHOICE,
              "line %d is taken as the header, and the lines above it as titles",
              header.number));
    }
    List<String> names = new ArrayList<>(header.cells);
    names.addAll(Collections.nCopies(header.count - names.size(), ""));
    return new CsvLayout(sample.delimiter, true, names, remarks);
  }

  private static Sample bestSample(Path path, Options options, List<Remark> remarks)
      throws IOException {
    if (options.delimiter() != null) {
      return sample(path, options, options.usualDelimiter());
    }
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < DELIMITERS.length(); i++) {
      samples.add(sample(path, options, DELIMITERS.charAt(i)));
    }
    samples.sort(Comparator.comparingLong(Sample::score).reversed());
    Sample best = samples.get(0);
    if (best.score() == 0) {
      Sample spaced = sample(path, options, Options.WHITESPACE);
      boolean isSpaced =
          spaced.score() == 2L * spaced.lines.size()
              && !spaced.lines.stream().allMatch(Line::isText);
      return isSpaced ? spaced : sample(path, options, options.usualDelimiter());
    }
    if (best.score() == samples.get(1).score()) {
      remarks.add(
          Remark.doubt(
              "the delimiter may be '%s' or '%s'", best.delimiter, samples.get(1).delimiter));
    }
    return best;
  }

  private static Sample sample(Path path, Options options, char delimiter) throws IOException {
    List<Line> lines = new ArrayList<>();
    try (InputFile file = InputFile.open(path)) {
      Text text = new Text(file.bytes(), options.encoding());
      long room = SAMPLE_CHARS;
      for (int length = text.nextLine(); length != Text.END; length = text.nextLine()) {
        String fault = text.fault(length);
        if (fault != null && lines.isEmpty()) {
          throw new IOException("line " + text.line() + ": " + fault);
        } else if (fault != null || room < 0 || lines.size() == SAMPLE_LINES) {
          break;
        }
        Header.Names cells = new Header.Names(new ArrayList<>());
        CsvRecords record = new CsvRecords(text, new Dialect(delimiter, options.quote()), cells);
        boolean isRecord = record.parse(length, true) == null;
        if (isRecord && record.filled() > 0) {
          lines.add(new Line(text.line(), record.count(), cells.all().subList(0, record.filled())));
        }
        room -= record.length();
        text.skip(isRecord ? record.length() : length);
      }
    }
    return new Sample(delimiter, lines);
  }

  /** Null if the first record looks like the others. */
  private static @Nullable Line header(List<Line> wide, boolean isCertain, List<Remark> remarks) {
    Line first = wide.get(0);
    List<Line> leading = wide.stream().takeWhile(Line::isText).toList();
    if (!leading.isEmpty()) {
      return leading.stream()
          .filter(line -> leading.size() < wide.size() && !line.cells.get(0).startsWith("#"))
          .findFirst()
          .orElse(first);
    }
    for (int i = 0; i < Math.min(wide.size() - 1, 10); i++) {
      if (i == 0 ? standsOut(wide, 0) : wide.get(i).isText() && standsOut(wide, i)) {
        return wide.get(i);
      }
    }
    if (isCertain) {
      return first;
    }
    boolean mayBeYears =
        first.cells.stream().filter(Profile::isTyped).allMatch(c -> c.matches("(19|20)\\d\\d"));
    remarks.add(
        Remark.of(
            mayBeYears ? Remark.Kind.DOUBT : Remark.Kind.CHOICE,
            "line %d is taken as a row and not a header, so the columns have no names",
            first.number));
    return null;
  }

  /** Whether a record has a word where those after it have only numbers or times. */
  private static boolean standsOut(List<Line> wide, int index) {
    List<String> cells = wide.get(index).cells;
    List<Line> rest = wide.subList(index + 1, Math.min(wide.size(), index + 20));
    return IntStream.range(0, cells.size())
        .filter(i -> !cells.get(i).isEmpty() && !Cells.looksMissing(cells.get(i)))
        .filter(i -> !Profile.isTyped(cells.get(i)))
        .anyMatch(i ->
            rest.stream()
                .allMatch(line -> i < line.cells.size() && Profile.isTyped(line.cells.get(i))));
  }
}
