package io.millrace.compiler.script;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Splits a script into its cases. */
final class Script {
  /** The lines of one case, after those that all cases share, with every variable replaced. */
  record Case(String title, List<String> lines) {}

  private record Table(List<String> names, List<List<String>> rows) {
    boolean isUsedBy(Case test) {
      return test.lines().stream().anyMatch(line -> line.contains(names.get(0)));
    }

    Stream<Case> expand(Case test) {
      return isUsedBy(test) ? rows.stream().map(row -> fill(test, row)) : Stream.of(test);
    }

    private Case fill(Case test, List<String> row) {
      if (row.size() != names.size()) {
        throw new IllegalArgumentException(row + " does not fit " + names);
      }
      List<String> lines = new ArrayList<>(test.lines());
      for (int i = 0; i < names.size(); i++) {
        String name = names.get(i);
        String value = row.get(i);
        lines.replaceAll(line -> line.replace(name, value));
      }
      return new Case(test.title() + ": " + row.get(0), lines);
    }
  }

  private Script() {}

  static List<Case> cases(String script) {
    List<String> sections = List.of(script.split("(?m)^=== ", -1));
    List<Case> cases = new ArrayList<>();
    for (String section : sections.subList(1, sections.size())) {
      int titleEnd = section.indexOf('\n');
      cases.addAll(
          expand(section.substring(0, titleEnd), sections.get(0) + section.substring(titleEnd)));
    }
    return cases;
  }

  private static List<Case> expand(String title, String text) {
    List<Table> tables = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (String line : text.lines().toList()) {
      if (line.startsWith("%% ")) {
        tables.add(new Table(cells(line), new ArrayList<>()));
      } else if (line.startsWith("% ")) {
        tables.get(tables.size() - 1).rows().add(cells(line));
      } else {
        lines.add(line);
      }
    }
    Stream<Case> cases = Stream.of(new Case(title, lines));
    for (Table table : tables) {
      cases = cases.flatMap(table::expand);
    }
    return cases.toList();
  }

  private static List<String> cells(String line) {
    return Stream.of(line.substring(2).split(" \\| ", -1)).map(String::strip).toList();
  }
}
