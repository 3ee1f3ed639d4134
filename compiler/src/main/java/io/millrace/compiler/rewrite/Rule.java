package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Plan;

/** A local improvement. */
interface Rule {
  /** Returns the same object if it does not apply to the top of this plan. */
  Plan apply(Plan plan);
}
