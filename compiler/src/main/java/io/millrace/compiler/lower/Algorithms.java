package io.millrace.compiler.lower;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.AggregateCall.Way;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Aggregation.Algorithm;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Over;
import io.millrace.compiler.plan.Peek;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.operator.Aggregation.Grouping;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Picks the cheapest way to aggregate, from how rows leave and what the accumulators can do. */
@SuppressWarnings("ReferenceEquality")
final class Algorithms {
  private Algorithms() {}

  static Aggregation aggregation(Aggregate aggregate) {
    return choose(aggregate, aggregate.keys().isEmpty() ? Grouping.INITIAL : Grouping.BY_KEY);
  }

  /** A frame is a window on the rows so far, read just after each row has entered it. */
  static Plan frames(Over over) {
    Plan rows = Project.of(new Tap(over.input()), over.reads());
    if (over.rows() != null) {
      rows =
          new RowsWindow(rows, over.partition(), over.rows(), RowsWindow.EACH_ROW, over.extent());
    } else if (over.extent().isBounded()) {
      rows = new RangeWindow(rows, over.extent());
    }
    return new Peek(
        choose(new Aggregate(rows, over.partition(), over.calls()), Grouping.FRAMES),
        over.outputs());
  }

  private static Aggregation choose(Aggregate aggregate, Grouping grouping) {
    Plan input = aggregate.input();
    boolean slides = input instanceof RangeWindow window && window.extent().slides();
    // To merge objects for each row costs more than to subtract from them.
    boolean subtracts = calls(aggregate, way -> way.remove() != null) != null;
    List<AggregateCall> merging =
        calls(aggregate, way -> way.merge() != null && (way.isPacked() || slides || !subtracts));
    boolean merges =
        merging != null && aggregate.calls().stream().noneMatch(AggregateCall::distinct);
    boolean grows =
        Traits.grows(input)
            || (input instanceof RangeWindow window && !window.extent().isBounded());
    Algorithm algorithm = new Aggregation.Running(null);
    Plan rows = input;
    if (merges && !grows && input instanceof RangeWindow window && grouping != Grouping.FRAMES) {
      algorithm = new Aggregation.Slices(window.extent());
      rows = window.input();
    } else if (merges
        && !grows
        && Traits.leavesInOrder(input, aggregate.keys())
        && (windowOfGroups(aggregate) != null || !subtractsInPlace(aggregate))) {
      RowsWindow window = windowOfGroups(aggregate);
      algorithm = new Aggregation.Queues(window == null ? null : window.rows());
      rows =
          window == null
              ? input
              : window == input ? window.input() : input.withInputs(window.inputs());
    }
    List<AggregateCall> calls =
        algorithm instanceof Aggregation.Running
            ? aggregate.calls().stream().map(call -> running(call, Traits.grows(input))).toList()
            : requireNonNull(merging);
    return new Aggregation(
        rows,
        aggregate.keys(),
        calls,
        algorithm,
        grouping,
        Expr.Constant.TRUE,
        Project.identity(aggregate.outputs()));
  }

  /** If so, running totals need no queue for each group beside the window's own. */
  private static boolean subtractsInPlace(Aggregate aggregate) {
    return calls(aggregate, way -> way.isPacked() && way.remove() != null) != null;
  }

  /** Each call by its first way that fits; null if one has none. */
  static @Nullable List<AggregateCall> calls(Aggregate aggregate, Predicate<Way> fits) {
    List<AggregateCall> calls =
        aggregate.calls().stream()
            .flatMap(call -> call.ways().stream().filter(fits).limit(1).map(call::by))
            .toList();
    return calls.size() == aggregate.calls().size() ? calls : null;
  }

  /** Only a user's aggregate has no way to subtract, and it is run again over its rows. */
  private static AggregateCall running(AggregateCall call, boolean grows) {
    return call.by(
        call.ways().stream()
            .filter(way -> grows || way.remove() != null)
            .findFirst()
            .orElse(call.ways().get(0)));
  }

  /** The ROWS window whose partitions are the groups, so that their queues can take its place. */
  private static @Nullable RowsWindow windowOfGroups(Aggregate aggregate) {
    Plan below = aggregate.input();
    List<Expr> keys = aggregate.keys().stream().map(Symbol::ref).toList();
    if (below instanceof Project project && !project.canFail()) {
      below = project.input();
      keys = keys.stream().map(key -> key.substitute(project.assignments())).toList();
    }
    return below instanceof RowsWindow window
            && window.isPlain()
            && Set.copyOf(keys)
                .equals(window.partition().stream().map(Symbol::ref).collect(toSet()))
        ? window
        : null;
  }
}
