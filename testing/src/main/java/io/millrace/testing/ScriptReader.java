package io.millrace.testing;

import io.millrace.runtime.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Splits a script into its cases, and fills in their variables. */
final class ScriptReader {
  private static final int MAX_CASES = 10_000;

  /** A case's lines follow those that all cases share. */
  private record Draft(String title, List<Line> lines) {}

  private record Table(Line heading, List<String> names, List<List<String>> rows) {
    Stream<Draft> expand(Draft draft) {
      if (rows.isEmpty()) {
        throw heading.mistake("this table has no rows; each is a line that starts with %");
      }
      boolean isUsed =
          draft.lines().stream().anyMatch(line -> names.stream().anyMatch(line.text()::contains));
      return isUsed ? rows.stream().map(row -> fill(draft, row)) : Stream.of(draft);
    }

    private Draft fill(Draft draft, List<String> row) {
      List<Line> lines = new ArrayList<>(draft.lines());
      for (int i = 0; i < names.size(); i++) {
        String name = names.get(i);
        String value = row.get(i);
        lines.replaceAll(line -> line.with(line.text().replace(name, value)));
      }
      return new Draft(draft.title() + ": " + row.get(0), lines);
    }
  }

  private ScriptReader() {}

  /** A script with no title is one case. */
  static List<ScriptCase> cases(String source, String text, Path directory) {
    List<Line> shared = new ArrayList<>();
    Map<Line, List<Line>> sections = new LinkedHashMap<>();
    List<Line> current = shared;
    for (Line line : Line.split(source, text)) {
      if (line.has("===")) {
        current = new ArrayList<>(shared);
        sections.put(line, current);
      } else if (line.text().matches("(===|[<>!][\\p{L}@]).*")) {
        throw line.mistake("put a space after the mark, or indent the line if it is CQL");
      } else {
        current.add(line);
      }
    }
    if (sections.isEmpty()) {
      sections.put(new Line(source, 1, "=== the whole script"), shared);
    }
    List<ScriptCase> cases = new ArrayList<>();
    sections.forEach((heading, lines) -> {
      for (Draft draft : expand(heading, lines)) {
        cases.add(
            new ScriptCase(heading, draft.title(), Sheet.of(heading, draft.lines(), directory)));
      }
    });
    return cases;
  }

  private static List<Draft> expand(Line heading, List<Line> all) {
    List<Table> tables = new ArrayList<>();
    List<Line> lines = new ArrayList<>();
    for (Line line : all) {
      if (line.has("%%")) {
        if (!cells(line).stream().allMatch(name -> name.matches("\\$\\S+"))) {
          throw line.mistake("a table names its variables, as in %% $window | $result");
        }
        tables.add(new Table(line, cells(line), new ArrayList<>()));
      } else if (line.has("%")) {
        addRow(tables, line);
      } else {
        lines.add(line);
      }
    }
    List<Draft> drafts = List.of(new Draft(heading.body(), lines));
    for (Table table : tables) {
      drafts = drafts.stream().flatMap(table::expand).limit(MAX_CASES + 1).toList();
      if (drafts.size() > MAX_CASES) {
        throw heading.mistake("its tables make more than " + MAX_CASES + " cases of this one");
      }
    }
    return drafts;
  }

  private static void addRow(List<Table> tables, Line line) {
    if (tables.isEmpty()) {
      throw line.mistake("this row has no table; name its variables first, as in %% $window");
    }
    Table table = tables.getLast();
    List<String> cells = cells(line);
    if (cells.size() != table.names().size()) {
      throw line.mistake(
          "this row needs a cell for each of %s, separated by ` | `"
              .formatted(Printable.escape(String.join(", ", table.names()))));
    }
    table.rows().add(cells);
  }

  private static List<String> cells(Line line) {
    return Stream.of(line.text().replaceFirst("%+", "").split(" \\| ", -1))
        .map(String::strip)
        .toList();
  }
}
