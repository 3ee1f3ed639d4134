package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;

/** Works a row's columns out once, as it enters a time window, and not again as it leaves. */
final class PushProjectBelowWindow implements Rule {
  @Override
  public Plan apply(Plan plan) {
    return plan instanceof Project project
            && project.input() instanceof RangeWindow window
            && (window.extent().admitsAll() || !project.canFail())
        ? window.withInput(project.withInput(window.input()))
        : plan;
  }
}
