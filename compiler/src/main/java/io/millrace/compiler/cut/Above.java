package io.millrace.compiler.cut;

import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Uniqueness;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.runtime.operator.Aggregation.Grouping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operators above some rows ask of them.
 *
 * @param needsOrder whether a result depends on their order within an instant
 * @param showsOrder whether that order is the one of the query's output
 * @param watchesFirstOnly whether the nearest watcher needs to know only that the query has begun
 * @param whyNoCut null if the plan may be cut here
 */
record Above(
    boolean needsOrder, boolean showsOrder, boolean watchesFirstOnly, @Nullable String whyNoCut) {
  static final Above NOTHING = new Above(false, true, false, null);

  /** What is above that input of an operator, which has this above it. */
  Above below(Plan plan, int input) {
    boolean ignoresOrder = Ties.haveNoOrder(plan) || isTotalSort(plan);
    boolean readsOrder = readsOrder(plan, input);
    return new Above(
        readsOrder || (needsOrder && !ignoresOrder),
        showsOrder && !readsOrder && !ignoresOrder,
        watchesFirstOnly(plan),
        whyNoCut == null ? whyNoCutBelow(plan) : whyNoCut);
  }

  private static boolean readsOrder(Plan plan, int input) {
    return switch (plan) {
      case Aggregation groups ->
          isFrames(groups) || groups.algorithm() instanceof Aggregation.Queues;
      case Sort sort -> !sort.keys().isEmpty() && !isTotalSort(sort);
      case ToStream changes -> !changes.differenceUsing().isEmpty();
      case Join join ->
          storesInOrder(
              join.inputs().get(input),
              join.keys().stream().map(key -> input == 0 ? key.left() : key.right()).toList());
      default ->
          plan instanceof RowsWindow
              || plan instanceof ValueWindow
              || plan instanceof Throttle
              || plan instanceof Match
              || plan instanceof Numbering
              || plan.expressions().stream().anyMatch(expr -> expr.contains(Form.SEQUENCE::equals));
    };
  }

  /** Whether a join relies on a key's old row to leave before its new one comes, or its oldest. */
  private static boolean storesInOrder(Plan side, List<Symbol> key) {
    return !Traits.grows(side) && (Uniqueness.holds(side, key) || Traits.leavesInOrder(side, key));
  }

  private static boolean isTotalSort(Plan plan) {
    return plan instanceof Sort sort && SortKey.symbols(sort.keys()).containsAll(sort.outputs());
  }

  static boolean isFrames(Aggregation groups) {
    return groups.grouping() == Grouping.FRAMES;
  }

  private boolean watchesFirstOnly(Plan plan) {
    if (plan instanceof Sample sample) {
      return !sample.reports();
    } else if (plan instanceof ToStream report && report.isWhole()) {
      return false;
    }
    return watchesFirstOnly
        || (plan instanceof Net net && net.begins())
        || (plan instanceof Aggregation groups && groups.grouping() == Grouping.GLOBAL);
  }

  private static @Nullable String whyNoCutBelow(Plan plan) {
    if (plan instanceof Aggregation groups && groups.takesAnyOrder()) {
      return "the key changes below a window that takes its rows in any order";
    }
    return plan instanceof Sample sample && sample.reports()
        ? "RSTREAM with EVALUATE EVERY goes on for as long as any operator below it can change"
        : null;
  }
}
