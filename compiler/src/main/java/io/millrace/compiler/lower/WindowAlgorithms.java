package io.millrace.compiler.lower;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Emit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates reporting windows without keeping their rows, where the aggregates can merge. */
final class WindowAlgorithms {
  private WindowAlgorithms() {}

  /** Null if the aggregate is not of that kind. */
  static @Nullable Plan aggregation(Aggregate aggregate) {
    Plan input =
        isInstant(aggregate.input()) ? aggregate.input().inputs().get(0) : aggregate.input();
    if (input instanceof Project project && project.isNarrowing()) {
      input = project.input();
    }
    if (!(input instanceof Reporting window)
        || (window.emit() == Emit.FINAL) != isInstant(aggregate.input())
        || !fits(aggregate, window)) {
      return null;
    }
    boolean isSession = window.windowing() instanceof Reporting.Session;
    List<AggregateCall> calls =
        Algorithms.calls(aggregate, way -> way.merge() != null && (way.isPacked() || !isSession));
    if (calls == null) {
      return null;
    }
    List<Symbol> keys =
        aggregate.keys().stream().filter(key -> !window.readsBounds(key.ref())).toList();
    Aggregation.Algorithm algorithm =
        new Aggregation.Windows(
            window.windowing(), window.start(), window.end(), window.emit(), false);
    Plan groups =
        new Aggregation(
            window.input(),
            keys,
            calls,
            algorithm,
            Grouping.BY_KEY,
            Expr.Constant.TRUE,
            Project.identity(aggregate.outputs()));
    return window.emit() == Emit.FINAL ? new RangeWindow(groups, Extent.REPORTED) : groups;
  }

  static boolean isInstant(Plan plan) {
    return plan instanceof RangeWindow window && window.extent().equals(Extent.REPORTED);
  }

  private static boolean fits(Aggregate aggregate, Reporting window) {
    boolean groupsFit =
        window.windowing() instanceof Reporting.Session
            ? window.key().containsAll(aggregate.keys())
            : window.windowing() instanceof Reporting.Hop && window.emit() == Emit.FINAL;
    return groupsFit
        && aggregate.keys().containsAll(window.key())
        && aggregate.calls().stream()
            .noneMatch(
                call ->
                    call.distinct()
                        || call.reads().stream().map(Symbol::ref).anyMatch(window::readsBounds));
  }
}
