package io.millrace.compiler.lower;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Begin;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Over;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Verdict;
import io.millrace.runtime.operator.Aggregation.Grouping;
import java.util.List;
import java.util.Objects;

/** Picks the operators of a plan. */
public final class Lowering {
  private Lowering() {}

  /** The result gives each instant's net change. */
  public static Plan lower(Plan query) {
    Plan plan = visit(query);
    return plan.all().stream()
            .anyMatch(part -> part instanceof Verdict verdict && !verdict.isFinal())
        ? sortedWithin(plan)
        : net(plan);
  }

  /**
   * Early results of different windows may be equal, and are no more to be netted than final ones.
   */
  private static Plan sortedWithin(Plan plan) {
    if (plan instanceof Sort sort && sort.input() instanceof Verdict verdict) {
      return verdict.withInput(sort.withInput(verdict.input()));
    }
    return plan instanceof Project ? plan.mapInputs(Lowering::sortedWithin) : plan;
  }

  private static Plan visit(Plan logical) {
    Plan plan = logical.mapInputs(Lowering::visit);
    return switch (plan) {
      case Aggregate aggregate ->
          Objects.requireNonNullElseGet(
              WindowAlgorithms.aggregation(aggregate), () -> Algorithms.aggregation(aggregate));
      case Over over -> Algorithms.frames(over);
      case Filter _, Project _ -> {
        Plan input = plan.inputs().get(0);
        if (WindowAlgorithms.isInstant(input)
            && input.inputs().get(0) instanceof Aggregation groups) {
          yield input.withInputs(List.of(fuse(plan.withInputs(List.of(groups)), groups)));
        }
        yield input instanceof Aggregation groups ? fuse(plan, groups) : plan;
      }
      case Verdict verdict ->
          verdict.isFinal() && WindowAlgorithms.isInstant(verdict.input())
              ? verdict.input().inputs().get(0)
              : verdict.withInput(net(verdict.input()));
      case Begin begin -> begin((Begin) logical, begin.input());
      case Net net -> net(net.input());
      case ToStream toStream when (!toStream.isWhole() || toStream.isEarly()) ->
          toStream.withInput(net(toStream.input()));
      case Sort sort -> sort.withInput(net(sort.input()));
      case Ranking ranking -> WindowAlgorithms.shortlisted(ranking);
      case Sample sample -> sample.withInput(sampled(sample.input(), sample.every()));
      case Join join -> join(join, (Join) logical);
      default -> plan;
    };
  }

  /**
   * HAVING and the SELECT list are evaluated once for each changed group, and the result is kept.
   */
  private static Plan fuse(Plan plan, Aggregation groups) {
    if (groups.projection().values().stream().anyMatch(value -> !value.isTrivial())) {
      return plan;
    }
    Plan fused = plan.mapExpressions(expr -> expr.substitute(groups.projection()));
    return fused instanceof Project project
        ? groups.with(groups.grouping(), groups.having(), project.assignments())
        : groups.with(
            groups.grouping(),
            Form.and(List.of(groups.having(), fused.expressions().get(0))),
            groups.projection());
  }

  /**
   * An aggregate at the top can hold its own row back, if nothing below it has rows to begin with.
   */
  private static Plan begin(Begin logical, Plan input) {
    Plan top = logical.input();
    while (top instanceof Project || top instanceof Filter) {
      top = top.inputs().get(0);
    }
    return input instanceof Aggregation groups
            && top instanceof Aggregate aggregate
            && !Traits.hasInitialRows(aggregate.input())
        ? groups.with(Grouping.GLOBAL, groups.having(), groups.projection())
        : new Net(input, true);
  }

  /**
   * Lets running totals wait for the next EVALUATE EVERY, where nothing in between depends on when
   * a change comes.
   */
  private static Plan sampled(Plan plan, Expr every) {
    boolean isRunning =
        plan instanceof Aggregation groups && groups.algorithm() instanceof Aggregation.Running;
    if (!(isRunning || plan instanceof Project || plan instanceof Filter || plan instanceof Ranking)
        || plan.expressions().stream().anyMatch(Expr::isVolatile)) {
      return plan;
    }
    Plan below = plan.mapInputs(input -> sampled(input, every));
    return isRunning ? ((Aggregation) below).by(new Aggregation.Running(every)) : below;
  }

  private static Plan join(Join join, Join logical) {
    // A mark changes only with the first and the last of equal rows.
    Plan right =
        join.mark() == null || join.right() instanceof Distinct
            ? join.right()
            : new Distinct(join.right());
    if (join.isOfRelations()) {
      return TimeBounds.forget(join.with(join.left(), right), logical);
    } else if (!join.isLookup()) {
      return join.mode() == Join.Plain.CLIP
          ? join.with(join.left(), new Sort(right, List.of()))
          : join;
    }
    return join.with(
        Traits.isTimeless(right) ? join.left() : new Sort(join.left(), List.of()), right);
  }

  private static Plan net(Plan plan) {
    return isNet(plan) ? plan : new Net(plan, false);
  }

  /** Whether no + and - of an instant cancel, and the - rows come first. */
  private static boolean isNet(Plan plan) {
    if (Traits.grows(plan)
        || plan instanceof Net
        || plan instanceof Verdict
        || plan instanceof Sample) {
      return true;
    } else if (plan instanceof Aggregation groups) {
      return !(groups.algorithm() instanceof Aggregation.Windows)
          && Project.keepsAll(groups.projection(), groups.keys());
    } else if (plan instanceof Project project) {
      return Project.keepsAll(project.assignments(), project.input().outputs())
          && isNet(project.input());
    }
    return (plan instanceof Filter || plan instanceof Sort) && isNet(plan.inputs().get(0));
  }
}
