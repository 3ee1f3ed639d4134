package io.millrace.compiler.bind;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Verdict;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.operator.Emit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives rows the order within an instant that ROWS, OVER, FIRST and LAST depend on. */
final class Arrival {
  private Arrival() {}

  /** Rows that have no order of their own are sorted by these columns, then by the others. */
  static Plan inOrder(Plan plan, List<Symbol> columns) {
    Plan ordered = ownOrder(plan);
    if (ordered != null) {
      return ordered;
    }
    return new Sort(
        Traits.grows(plan) ? plan : new Net(plan, false),
        SortKey.ascending(tieBreakers(plan, columns)));
  }

  /** Every column, these first, so that an order does not depend on which columns are pruned. */
  static List<Symbol> tieBreakers(Plan plan, List<Symbol> columns) {
    List<Symbol> outputs = plan.outputs();
    return Symbols.concat(columns.stream().filter(Set.copyOf(outputs)::contains).toList(), outputs);
  }

  /** Null if the rows have no order. */
  private static @Nullable Plan ownOrder(Plan plan) {
    return switch (plan) {
      case Scan _, Sort _ -> plan;
      case Union union -> {
        List<Plan> branches = new ArrayList<>();
        for (Plan branch : union.inputs()) {
          Plan ordered = inOrder(branch, union.outputs());
          branches.add(
              branches.isEmpty() || ordered instanceof Sort
                  ? ordered
                  : new Sort(ordered, List.of()));
        }
        yield new Union(branches);
      }
      case Join join -> {
        Plan left =
            isSubquery(join) || join.mode() == Join.Plain.CLIP ? ownOrder(join.left()) : null;
        yield left == null ? null : join.with(left, join.right());
      }
      case Plan.Unary unary
          when !(plan instanceof Aggregate
              || plan instanceof Match
              || plan instanceof Ranking
              || (plan instanceof Reporting window
                  && window.windowing() instanceof Reporting.Session)) -> {
        Plan input = ownOrder(unary.input());
        yield input == null ? null : unary.withInput(input);
      }
      default -> null;
    };
  }

  /** A subquery against tables adds columns to each row, and leaves it in its place. */
  private static boolean isSubquery(Join join) {
    return join.isLookup()
        && (join.mark() != null
            || (join.right() instanceof Project project && project.input() instanceof Aggregate));
  }

  /** What orders rows. For early results they are taken as they come, so their times come first. */
  static Expr stamp(Emit emit) {
    Type pair =
        Type.row(List.of(Column.of("time", Type.TIMESTAMP), Column.of("arrival", Type.BIGINT)));
    return emit == Emit.FINAL
        ? Form.SEQUENCE
        : new Form(Form.Op.CONSTRUCT, pair, List.of(Form.NOW, Form.SEQUENCE));
  }

  /** Adds a column that grows from row to row, below the window if there is one. */
  static Plan numbered(Plan plan, List<Symbol> columns, Symbol number) {
    Plan below = numberedStream(plan, columns, number);
    return below != null ? below : new Numbering(inOrder(plan, columns), number);
  }

  private static @Nullable Plan numberedStream(Plan plan, List<Symbol> columns, Symbol number) {
    if (Traits.grows(plan) && Traits.freeSymbols(plan).isEmpty() && !(plan instanceof Reporting)) {
      Expr stamp = stamp(number.type().equals(Type.BIGINT) ? Emit.FINAL : Emit.EARLY);
      return Project.extend(inOrder(plan, columns), Map.of(number, stamp));
    } else if (plan instanceof Join join
        && !isReported(join.left())
        && isReported(join.right())
        && join.givesPairs()) {
      Plan right = numberedStream(join.right(), columns, number);
      return right == null ? null : join.with(join.left(), right);
    }
    boolean keepsRows =
        plan instanceof Filter
            || plan instanceof Project
            || plan instanceof Watch
            || plan instanceof RangeWindow
            || plan instanceof RowsWindow
            || plan instanceof IntervalWindow
            || plan instanceof ValueWindow
            || plan instanceof Reporting
            || plan instanceof Unnest;
    boolean keepsLeft =
        plan instanceof Join join && (!join.givesPairs() || isReported(join.left()));
    Plan input =
        keepsRows || keepsLeft ? numberedStream(plan.inputs().get(0), columns, number) : null;
    if (input == null) {
      return null;
    } else if (plan instanceof Project project) {
      Map<Symbol, Expr> assignments = new LinkedHashMap<>(project.assignments());
      assignments.put(number, number.ref());
      return new Project(input, assignments);
    }
    return plan instanceof Join join
        ? join.with(input, join.right())
        : plan.withInputs(List.of(input));
  }

  /** Whether these are the rows of reporting windows, which keep their order through a join. */
  private static boolean isReported(Plan plan) {
    return plan instanceof Reporting
        || (!(plan instanceof Verdict || plan instanceof Aggregate)
            && plan.inputs().stream().anyMatch(Arrival::isReported));
  }
}
