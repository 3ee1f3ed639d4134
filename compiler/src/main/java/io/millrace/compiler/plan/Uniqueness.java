package io.millrace.compiler.plan;

import io.millrace.runtime.program.StreamDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Derives the columns on which no two rows of a physical plan agree, even within an instant. */
public final class Uniqueness {
  private Uniqueness() {}

  public static boolean holds(Plan plan, Collection<Symbol> columns) {
    return switch (plan) {
      case Scan scan -> {
        List<StreamDefinition.ColumnDefinition> fields = scan.source().fields();
        List<Symbol> key =
            IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).isKey())
                .mapToObj(scan.outputs()::get)
                .toList();
        yield !key.isEmpty() && columns.containsAll(key);
      }
      case Aggregation groups ->
          !(groups.algorithm() instanceof Aggregation.Windows)
              && sources(groups.projection(), columns).containsAll(groups.keys());
      case Project project -> holds(project.input(), sources(project.assignments(), columns));
      case Inbox inbox -> holds(inbox.producer(), columns);
      case Distinct _ -> columns.containsAll(plan.outputs());
      default ->
          (plan instanceof Filter || plan instanceof Watch || plan instanceof Net)
              && holds(plan.inputs().get(0), columns);
    };
  }

  private static List<Symbol> sources(Map<Symbol, Expr> assignments, Collection<Symbol> columns) {
    return columns.stream()
        .flatMap(column ->
            assignments.get(column) instanceof Expr.Ref ref
                ? Stream.of(ref.symbol())
                : Stream.empty())
        .toList();
  }
}
