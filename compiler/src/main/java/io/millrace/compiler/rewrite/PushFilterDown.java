package io.millrace.compiler.rewrite;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Filters rows before they are stored or worked on. A filter never passes a ROWS window, whose
 * contents depend on every row, nor a watch, which must see every row.
 */
final class PushFilterDown implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (!(plan instanceof Filter filter)) {
      return plan;
    }
    Plan below = filter.input();
    Split split = split(filter.condition(), below);
    if (split == null || split.moved().isEmpty()) {
      return plan;
    }
    Expr moved =
        Form.and(split.moved())
            .substitute(below instanceof Project project ? project.assignments() : Map.of());
    return Filter.of(below.mapInputs(input -> new Filter(input, moved)), split.kept());
  }

  private static @Nullable Split split(Expr condition, Plan below) {
    return switch (below) {
      case Project project -> {
        boolean numbers = project.expressions().contains(Form.SEQUENCE);
        yield Split.sameRows(
            condition,
            conjunct ->
                (!conjunct.canFail() || !project.canFail())
                    && conjunct.symbols().stream()
                        .map(symbol -> requireNonNull(project.assignments().get(symbol)))
                        .allMatch(
                            value -> value.isTrivial() || (value.equals(Form.NOW) && !numbers)));
      }
      case RangeWindow window ->
          window.extent().admitsAll()
              ? Split.sameRows(condition, conjunct -> true)
              : Split.moreRows(condition, below.outputs());
      case Union _, Sort _ -> Split.sameRows(condition, conjunct -> true);
      case IntervalWindow _, Distinct _, SetOperation _ ->
          Split.moreRows(condition, below.outputs());
      case Unnest unnest -> Split.moreRows(condition, unnest.input().outputs());
      default ->
          below instanceof Aggregate aggregate && !aggregate.keys().isEmpty()
              ? Split.moreRows(condition, aggregate.keys())
              : null;
    };
  }
}
