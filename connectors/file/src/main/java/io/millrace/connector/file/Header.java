package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;
import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.text.Printable;
import io.millrace.spi.Field;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a delimited file has each declared column.
 *
 * @param positions the cell of each column, or -1 for an optional column that the file lacks
 * @param fewest the cells that every record has
 * @param most the cells after which a record has only empty ones
 * @param isQuoted whether the names are in quotes, as they are where every cell is
 */
record Header(Dialect dialect, List<Integer> positions, int fewest, int most, boolean isQuoted) {
  /** How many lines that are not blank may come before the header. */
  private static final int MAX_TITLES = 100;

  private static final String DELIMITERS = ",;\t|";

  /**
   * Moves the text past the first line that names the columns, under the likeliest delimiter.
   *
   * @param earlier applies if the text starts with a row, as a log does that was emptied
   */
  static Header find(
      Text text, String file, SourceRequest request, Options options, @Nullable Header earlier)
      throws IOException {
    Comparator<Candidate> likelihood =
        Comparator.comparingInt(Candidate::found).thenComparingInt(Candidate::width);
    List<Field> fields = request.fields();
    Candidate best = null;
    String unreadable = null;
    int length = text.nextLine();
    if (length == Text.END || !options.header()) {
      return byPosition(text, length, fields, options);
    }
    for (int titles = 0; length != Text.END && titles <= MAX_TITLES; titles++) {
      String fault = text.fault(length);
      if (fault != null) {
        unreadable = file + ":" + text.line() + ": " + fault;
        break;
      }
      Candidate line = Collections.max(candidates(text, length, fields, options), likelihood);
      if (line.missing().isEmpty()) {
        boolean isQuoted = text.peek(0) == options.quote();
        text.skip(line.length);
        return line.header(file, isQuoted);
      }
      if (earlier != null
          && best == null
          && line.found() == 0
          && line.names.size() >= earlier.fewest
          && 2 * line.width() > earlier.fewest) {
        return earlier;
      }
      best = best == null || likelihood.compare(line, best) > 0 ? line : best;
      text.skipLine(length);
      length = text.nextLine();
    }
    throw new DeploymentException(
        unreadable != null && (best == null || best.found() == 0)
            ? unreadable
            : requireNonNull(best).complaint(file, request.stream()));
  }

  private static Header byPosition(Text text, int length, List<Field> fields, Options options)
      throws IOException {
    List<Integer> positions = new ArrayList<>();
    int next = 0;
    for (Field field : fields) {
      int given = FieldPath.of(field).position();
      int position = given >= 0 || field.optional() ? given : next;
      positions.add(position);
      next = position < 0 ? next : position + 1;
    }
    int needed = positions.stream().mapToInt(position -> position + 1).max().orElse(0);
    Dialect usual = new Dialect(options.usualDelimiter(), options.quote());
    List<Candidate> candidates =
        length == Text.END || length > Text.MAX_RECORD
            ? List.of()
            : candidates(text, length, fields, options);
    Dialect dialect =
        candidates.stream()
            .filter(candidate -> candidate.names.size() >= needed)
            .map(Candidate::dialect)
            .findFirst()
            .orElse(usual);
    return new Header(dialect, positions, needed, Integer.MAX_VALUE, false);
  }

  /** The line under each delimiter, the usual one first. */
  private static List<Candidate> candidates(
      Text text, int length, List<Field> fields, Options options) throws IOException {
    String delimiters = options.usualDelimiter() + (options.delimiter() == null ? DELIMITERS : "");
    List<Candidate> candidates = new ArrayList<>();
    for (int delimiter : delimiters.chars().distinct().toArray()) {
      Dialect dialect = new Dialect((char) delimiter, options.quote());
      Names names = new Names(new ArrayList<>());
      CsvRecords record = new CsvRecords(text, dialect, names);
      boolean isRecord = record.parse(length, true) == null;
      List<String> cells = isRecord ? names.all : List.of(text.record(length));
      int spanned = isRecord ? record.length() : length;
      candidates.add(Candidate.of(dialect, text.line(), spanned, cells, fields));
    }
    return candidates;
  }

  /** Keeps every cell of a record. */
  record Names(List<String> all) implements CsvRecords.CellHandler {
    @Override
    public boolean wants(int position) {
      return true;
    }

    @Override
    public void take(int position, @Nullable String cell) {
      all.add(cell == null ? "" : cell);
    }
  }

  /**
   * A line that may be the header.
   *
   * @param matches for each field, the cells that name it
   */
  private record Candidate(
      Dialect dialect,
      long line,
      int length,
      List<String> names,
      List<Field> fields,
      List<List<Integer>> matches) {
    static Candidate of(
        Dialect dialect, long line, int length, List<String> names, List<Field> fields) {
      Map<String, List<Integer>> byName = new HashMap<>();
      for (int i = 0; i < names.size(); i++) {
        byName.computeIfAbsent(FieldPath.loose(names.get(i)), _ -> new ArrayList<>()).add(i);
      }
      List<List<Integer>> matches =
          fields.stream().map(field -> matches(FieldPath.of(field), names, byName)).toList();
      return new Candidate(dialect, line, length, names, fields, matches);
    }

    private static List<Integer> matches(
        FieldPath path, List<String> names, Map<String, List<Integer>> byName) {
      if (path.position() >= 0) {
        return path.position() < names.size() ? List.of(path.position()) : List.of();
      }
      List<Integer> alike = byName.getOrDefault(FieldPath.loose(path.header()), List.of());
      List<Integer> exact = alike.stream().filter(i -> names.get(i).equals(path.header())).toList();
      return exact.isEmpty() ? alike : exact;
    }

    int found() {
      return (int) matches.stream().filter(cells -> !cells.isEmpty()).count();
    }

    /** The cells up to the last one that has a name. */
    int width() {
      int width = names.size();
      while (width > 0 && names.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }

    List<String> missing() {
      return IntStream.range(0, fields.size())
          .filter(i -> matches.get(i).isEmpty() && !fields.get(i).optional())
          .mapToObj(i -> FieldPath.of(fields.get(i)).header())
          .toList();
    }

    Header header(String file, boolean isQuoted) {
      for (List<Integer> cells : matches) {
        if (cells.size() > 1) {
          throw new DeploymentException(
              "%s:%s: several columns are named %s; choose one by its place, as in PATH '$[%s]'"
                  .formatted(file, line, quote(names.get(cells.get(0))), cells.get(0)));
        }
      }
      List<Integer> positions =
          matches.stream().map(cells -> cells.isEmpty() ? -1 : cells.get(0)).toList();
      return new Header(dialect, positions, width(), names.size(), isQuoted);
    }

    String complaint(String file, String stream) {
      String fix =
          found() > 0
              ? "rename the column, or give it a PATH with its header"
              : "if the file has no header or an unusual delimiter,"
                  + " add WITH (header = false) or WITH (delimiter = ...)";
      return "%s:%s: %s needs %s, but the headers are %s; %s"
          .formatted(file, line, stream, Printable.list(missing()), Printable.list(names), fix);
    }
  }
}
