package io.millrace.compiler.cut;

import io.millrace.api.Persistent;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Watch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator needs of the way in which its rows are divided among shards. */
final class Needs {
  private Needs() {}

  /**
   * Rows that agree on all these columns must meet in one shard, so any of them is a partition key.
   * Null if the operator treats each row by itself, or has several inputs.
   */
  static @Nullable List<Symbol> together(Plan plan) {
    if (plan instanceof Aggregation groups) {
      return groups.keys();
    } else if (plan instanceof RowsWindow window) {
      return window.partition();
    } else if (plan instanceof ValueWindow window) {
      return window.partition();
    } else if (plan instanceof Reporting window) {
      return window.windowing() instanceof Reporting.Hop ? null : window.partition();
    } else if (plan instanceof Throttle throttle) {
      return throttle.partition();
    } else if (plan instanceof Match match) {
      return match.partition();
    } else if (plan instanceof Ranking ranking) {
      return ranking.partition();
    } else if (plan instanceof ToStream changes) {
      return changes.differenceUsing().isEmpty() ? null : changes.differenceUsing();
    }
    boolean comparesRows =
        plan instanceof Net
            || plan instanceof Distinct
            || plan instanceof Sample
            || plan instanceof Numbering;
    return comparesRows ? plan.inputs().get(0).outputs() : null;
  }

  /** Null unless the operator needs all the rows, whatever their keys. */
  static @Nullable String whyAll(Plan plan, Above above) {
    if (plan instanceof ToStream report && report.isWhole()) {
      return plan.describe() + " gives the whole relation at once";
    } else if (plan instanceof Net net && net.begins()) {
      return "the rows that are there from the start wait for the first row of any key";
    } else if (plan instanceof Sample sample
        && (sample.reports() || plan.all().stream().anyMatch(Watch.class::isInstance))) {
      return "EVALUATE EVERY follows the windows of all keys";
    } else if (plan instanceof Relay) {
      return "the clock of a window over other windows' results stops at the last result of any key";
    } else if (plan instanceof Sort sort && !sort.keys().isEmpty() && above.showsOrder()) {
      return "ORDER BY orders the rows of all keys";
    }
    return null;
  }

  /** For an operator that has no column to divide its rows by. */
  static String whyNoKey(Plan plan) {
    if (plan instanceof Join) {
      return "the join has no equality on which to divide its rows";
    } else if (plan instanceof Aggregation groups && groups.keys().isEmpty()) {
      return Above.isFrames(groups) ? "OVER has no PARTITION BY" : "the aggregate has no GROUP BY";
    }
    List<Symbol> columns = together(plan);
    String name =
        plan instanceof Ranking
            ? "the ranking"
            : plan instanceof Aggregation
                ? "the aggregate"
                : plan instanceof Match ? "the pattern" : plan.describe();
    return name
        + (columns != null && columns.stream().allMatch(Origins::isScalar)
            ? " has no key to divide its rows by"
            : " has no key but an ARRAY, a MAP or a ROW");
  }

  /** Null if an aggregation without keys can merge the accumulators of each shard's slices. */
  static @Nullable String whyOnePhase(Aggregation groups) {
    boolean isSliced =
        Traits.extentOf(groups).slides() || Traits.windowing(groups) instanceof Reporting.Hop;
    if (!isSliced || groups.keepsRunningTotals()) {
      return "only aggregates that merge, over TUMBLE, HOP or SLIDE, run in two phases";
    }
    return groups.calls().stream()
        .filter(call ->
            !call.way().isPacked() && !Persistent.class.isAssignableFrom(call.way().state()))
        .map(call -> call + " is not Persistent, so it cannot run in two phases")
        .findFirst()
        .orElse(null);
  }
}
