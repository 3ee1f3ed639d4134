package io.millrace.cli;

import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.connector.file.TableOutput;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.Order;
import java.util.ArrayList;
import java.util.List;

/**
 * The present rows of a query, as a table.
 *
 * @param isOrdered whether it has an ORDER BY; other rows are sorted, so that they keep their
 *     places
 */
record RelationView(Query query, Program.QueryInfo info, boolean isOrdered, boolean hasTitle) {
  private static final int FRAME_LINES = 3;

  /** The queries that give a relation, and whose results would go to a terminal. */
  static List<String> namesIn(CompiledProgram program, Bindings bindings) {
    return program.manifest().queries().stream()
        .filter(query -> query.isChangelog() && query.keepsRows() && query.into() == null)
        .map(QueryDefinition::name)
        .filter(name -> !bindings.outputs().containsKey(name))
        .toList();
  }

  static List<RelationView> of(List<String> names, CompiledProgram program, Deployment deployment) {
    List<Query> queries = deployment.queries();
    return program.manifest().queries().stream()
        .filter(query -> names.contains(query.name()))
        .filter(query -> queries.stream().anyMatch(each -> each.name().equals(query.name())))
        .map(query ->
            new RelationView(
                deployment.query(query.name()),
                program.describe(query),
                !query.order().isEmpty(),
                queries.size() > 1))
        .toList();
  }

  /** Leaves out the rows for which there is no room, and gives nothing for a query that failed. */
  List<String> lines(int room) {
    List<Row> rows;
    try {
      rows = new ArrayList<>(query.snapshot(Row.class));
    } catch (IllegalStateException failed) {
      return List.of();
    }
    if (!isOrdered) {
      rows.sort(this::compare);
    }
    List<String> lines =
        new ArrayList<>(hasTitle ? List.of("", Printable.escape(info.name())) : List.of());
    int shown = Math.max(0, Math.min(rows.size(), room - lines.size() - FRAME_LINES));
    lines.addAll(TableOutput.lines(info, rows.subList(0, shown)));
    if (shown < rows.size()) {
      lines.add("... and " + Counts.of(rows.size() - shown, "more row"));
    }
    return List.copyOf(lines);
  }

  private int compare(Row left, Row right) {
    int order = 0;
    for (int column = 0; order == 0 && column < info.columns().size(); column++) {
      Type type = info.columns().get(column).type();
      order =
          Order.compare(
              JavaValues.toCarrier(type, left.get(column)),
              JavaValues.toCarrier(type, right.get(column)));
    }
    return order;
  }
}
