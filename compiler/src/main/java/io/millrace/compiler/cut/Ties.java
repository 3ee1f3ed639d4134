package io.millrace.compiler.cut;

import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Partial;
import io.millrace.compiler.plan.Peek;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.Watch;
import java.util.Comparator;
import java.util.List;

/** What becomes of the order of an instant's rows when they come from several shards. */
enum Ties {
  /** They have none, so an operator that needs one has a sort below it. */
  UNORDERED,

  /** Each comes at once from an input row, whose number restores the order. */
  KEPT,

  LOST;

  static Ties of(Plan plan, List<Fragment> inputs) {
    if (haveNoOrder(plan)) {
      return UNORDERED;
    } else if (plan instanceof Peek) {
      Fragment tap = inputs.get(0);
      while (!(tap.plan() instanceof Tap)) {
        tap = tap.inputs().get(0);
      }
      return tap.ties();
    } else if (plan instanceof Union) {
      return inputs.stream().map(Fragment::ties).max(Comparator.naturalOrder()).orElseThrow();
    }
    Ties below = inputs.get(0).ties();
    if (plan instanceof Sort sort && !sort.keys().isEmpty()) {
      return LOST;
    }
    return below == UNORDERED || passesAtOnce(plan) ? below : LOST;
  }

  /** One input row can give several rows, and a second cut could not tell them apart. */
  Ties afterCut() {
    return this == UNORDERED ? this : LOST;
  }

  static boolean haveNoOrder(Plan plan) {
    return plan instanceof Aggregation
        || plan instanceof Partial
        || plan instanceof Match
        || plan instanceof Ranking
        || plan instanceof SetOperation
        || Traits.windowing(plan) instanceof Reporting.Session
        || (plan instanceof Join join && !join.isLookup() && join.mode() != Join.Plain.CLIP);
  }

  private static boolean passesAtOnce(Plan plan) {
    return plan instanceof Filter
        || plan instanceof Project
        || plan instanceof Unnest
        || plan instanceof Throttle
        || plan instanceof Shortlist
        || plan instanceof Watch
        || plan instanceof Tap
        || (plan instanceof Join join && join.isLookup());
  }
}
