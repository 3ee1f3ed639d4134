package io.millrace.compiler.lower;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.operator.Ranking.Measure;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Aggregates and ranks windows without keeping all their rows. */
public final class WindowAlgorithms {
  private WindowAlgorithms() {}

  /**
   * Null unless it is of a reporting window, and its aggregates can merge, or else can subtract as
   * windows move on.
   */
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
        aggregate.calls().stream().anyMatch(AggregateCall::distinct)
            ? null
            : Algorithms.calls(
                aggregate, way -> way.merge() != null && (way.isPacked() || !isSession));
    Plan rows = window.input();
    if (calls == null && window.windowing() instanceof Reporting.Hop hop && overlaps(hop)) {
      calls = Algorithms.calls(aggregate, way -> way.remove() != null);
      rows = new RangeWindow(rows, new Extent(hop.size().count(), Extent.TICK, false));
    }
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
            rows,
            keys,
            calls,
            algorithm,
            Grouping.BY_KEY,
            Expr.Constant.TRUE,
            Project.identity(aggregate.outputs()));
    return window.emit() == Emit.FINAL ? new RangeWindow(groups, Extent.REPORTED) : groups;
  }

  /**
   * Puts a shortlist under a top-K of final or sliding windows: before the rows are stored, if it
   * can.
   */
  static Plan shortlisted(Ranking top) {
    Expr limit = top.limit();
    Extent extent = top.input() instanceof RangeWindow window ? window.extent() : Extent.UNBOUNDED;
    boolean isSliced =
        isInstant(top.input()) || (extent.slides() && extent.isBounded() && extent.admitsAll());
    if (limit == null || top.measure() == Measure.DENSE_RANK || !isSliced) {
      return top;
    }
    UnaryOperator<Plan> byInstant =
        rows -> new Shortlist(rows, top.partition(), top.order(), limit, null, extent);
    Plan reported = top.input().inputs().get(0);
    Plan fewer;
    if (isInstant(top.input())
        && reported instanceof Reporting window
        && window.windowing() instanceof Reporting.Hop hop
        && window.input().outputs().containsAll(SortKey.symbols(top.order()))) {
      List<Symbol> partition =
          top.partition().stream().filter(key -> !window.readsBounds(key.ref())).toList();
      Plan bestOfSlices =
          window.withInput(
              new Shortlist(window.input(), partition, top.order(), limit, hop, Extent.NOW));
      fewer = hop.size().equals(hop.every()) ? bestOfSlices : byInstant.apply(bestOfSlices);
    } else {
      fewer = byInstant.apply(reported);
    }
    return top.withInput(top.input().withInputs(List.of(fewer)));
  }

  private static boolean overlaps(Reporting.Hop hop) {
    return hop.size().unit() == ChronoUnit.NANOS
        && hop.admitsAll()
        && !hop.size().equals(hop.every());
  }

  public static boolean isInstant(Plan plan) {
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
                call -> call.reads().stream().map(Symbol::ref).anyMatch(window::readsBounds));
  }
}
