package io.millrace.compiler.plan;

import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What can be derived about a plan's rows. */
public final class Traits {
  private Traits() {}

  /** Whether no row ever leaves, so that the plan is a stream. */
  public static boolean grows(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.source().kind() == StreamDefinition.Kind.STREAM;
      case Join join ->
          join.isLookup()
              || join.mode() instanceof Join.Within
              || (join.isInner() && grows(join.left()) && grows(join.right()));
      case Reporting window -> window.emit() == Emit.FINAL;
      case Aggregation groups ->
          groups.algorithm() instanceof Aggregation.Windows windows && windows.emit() == Emit.FINAL;
      case Verdict verdict -> verdict.isFinal();
      case ToStream toStream -> !toStream.isEarly();
      case RangeWindow _,
          IntervalWindow _,
          ValueWindow _,
          RowsWindow _,
          Aggregate _,
          Ranking _,
          SetOperation _,
          OuterRow _ ->
          false;
      default ->
          plan instanceof Entries
              || plan instanceof Peek
              || plan instanceof Partial
              || plan.inputs().stream().allMatch(Traits::grows);
    };
  }

  /** Whether it reads tables alone. */
  public static boolean isStatic(Plan plan) {
    return sources(plan).stream().allMatch(source -> source.kind() == StreamDefinition.Kind.TABLE);
  }

  /** Whether nothing that it reads has time. */
  public static boolean isTimeless(Plan plan) {
    return sources(plan).stream().allMatch(StreamDefinition::isTimeless);
  }

  /** What it reads, each once. */
  public static List<StreamDefinition> sources(Plan plan) {
    Map<String, StreamDefinition> sources = new LinkedHashMap<>();
    for (Plan part : plan.all()) {
      if (part instanceof Scan scan) {
        sources.put(scan.source().name(), scan.source());
      }
    }
    return List.copyOf(sources.values());
  }

  /** Whether it can have rows before the first instant. */
  public static boolean hasInitialRows(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.source().isTimeless();
      case Join join -> {
        boolean left = hasInitialRows(join.left());
        boolean right = hasInitialRows(join.right());
        yield (left && (right || join.keepsUnmatchedLeft()))
            || (right && join.keepsUnmatchedRight());
      }
      case Aggregate aggregate when aggregate.keys().isEmpty() -> true;
      default ->
          !(plan instanceof ToStream
                  || plan instanceof Begin
                  || plan instanceof Sample
                  || plan instanceof Verdict)
              && plan.inputs().stream().anyMatch(Traits::hasInitialRows);
    };
  }

  /** The extent of a window, or of anything else that keeps time as one does. */
  public static Extent extentOf(Plan plan) {
    return switch (plan) {
      case RangeWindow window -> window.extent();
      case RowsWindow window -> window.extent();
      case Watch watch -> watch.extent();
      case Over over -> over.extent();
      default ->
          plan instanceof Aggregation aggregation
                  && aggregation.algorithm() instanceof Aggregation.Slices slices
              ? slices.extent()
              : Extent.UNBOUNDED;
    };
  }

  /** Whether it can change after the last row of the input, as a slide takes its boundary. */
  public static boolean overruns(Plan plan) {
    return plan.all().stream()
        .anyMatch(part ->
            extentOf(part).slides()
                || part instanceof Sample
                || part instanceof Match
                || windowing(part) != null);
  }

  /** Null unless the operator forms reporting windows. */
  public static Reporting.@Nullable Windowing windowing(Plan plan) {
    if (plan instanceof Aggregation groups
        && groups.algorithm() instanceof Aggregation.Windows windows) {
      return windows.windowing();
    }
    return plan instanceof Reporting window ? window.windowing() : null;
  }

  /**
   * Whether rows leave in the order in which they entered, among those that agree on these columns.
   */
  public static boolean leavesInOrder(Plan plan, Collection<Symbol> agreeing) {
    return switch (plan) {
      case RowsWindow window -> agreeing.containsAll(window.partition());
      case Inbox inbox -> leavesInOrder(inbox.producer(), agreeing);
      case Project project -> {
        List<Symbol> below = new ArrayList<>();
        for (Symbol symbol : agreeing) {
          if (project.assignments().get(symbol) instanceof Expr.Ref ref) {
            below.add(ref.symbol());
          }
        }
        yield leavesInOrder(project.input(), below);
      }
      case Filter _, Watch _ -> leavesInOrder(plan.inputs().get(0), agreeing);
      default -> plan instanceof RangeWindow || grows(plan);
    };
  }

  /** The columns of enclosing queries that it reads. */
  public static Set<Symbol> freeSymbols(Plan plan) {
    Set<Symbol> free = new LinkedHashSet<>();
    List<Plan> parts = plan.all();
    parts.forEach(part -> part.expressions().forEach(expr -> expr.addSymbols(free)));
    parts.forEach(part -> part.outputs().forEach(free::remove));
    return free;
  }

  /** Whether a column of a stream is the time of each of its rows. */
  public static boolean isTime(Plan plan, Symbol column) {
    if (plan instanceof Scan scan) {
      StreamDefinition source = scan.source();
      return source.timing() == StreamDefinition.Timing.EVENT
          && scan.outputs().indexOf(column) == source.timeColumn();
    } else if (plan instanceof Project project) {
      Expr value = project.assignments().get(column);
      return Form.NOW.equals(value)
          || (value instanceof Expr.Ref ref && isTime(project.input(), ref.symbol()));
    } else if (plan instanceof Join join) {
      return join.isLookup() && isTime(join.left(), column);
    } else if ((plan instanceof ToStream report && report.isWhole())
        || plan instanceof Sample
        || plan instanceof Match
        || plan instanceof Reporting) {
      return false;
    }
    return plan.inputs().stream().allMatch(input -> grows(input) && isTime(input, column));
  }

  /**
   * Whether an operator may close an instant more than once, for early results. The streams and the
   * views that a query reads give only their final results.
   */
  public static boolean canHurry(Plan plan) {
    if (plan instanceof Watch watch) {
      return grows(watch.input())
          || watch.input() instanceof RowsWindow
          || watch.input() instanceof IntervalWindow;
    } else if (plan instanceof Filter || plan instanceof Project) {
      return true;
    }
    return !grows(plan) && !(plan instanceof Numbering || plan instanceof Sample);
  }
}
