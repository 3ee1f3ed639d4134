package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.Verdict;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code RSTREAM} over joins with {@code [NOW]} into lookups, and likewise a reporting
 * window. The relation has only what the instant's own rows give, so nothing need be kept or
 * retracted.
 */
final class UseLookup implements Rule {
  @Override
  public Plan apply(Plan plan) {
    Plan stream =
        plan instanceof ToStream report && report.operator() == StreamOperator.RSTREAM
            ? stream(report.input())
            : null;
    stream =
        plan instanceof Verdict verdict && verdict.isFinal() ? stream(verdict.input()) : stream;
    return stream == null ? plan : Watch.removeAll(stream);
  }

  /** Null unless each row comes from one row of a [NOW] window. */
  private static @Nullable Plan stream(Plan plan) {
    return switch (plan) {
      case RangeWindow window -> window.extent().isInstant() ? window.input() : null;
      case Filter _, Project _, Unnest _ -> {
        Plan input = stream(plan.inputs().get(0));
        yield input == null ? null : plan.withInputs(List.of(input));
      }
      case Join join when join.isOfRelations() -> {
        Plan lookup = lookup(join);
        yield lookup != null || join.mark() != null ? lookup : lookup(join.mirrored());
      }
      default -> null;
    };
  }

  /** A slide can change the right side after the last input, while [NOW] still holds its rows. */
  private static @Nullable Plan lookup(Join join) {
    Plan left =
        join.keepsUnmatchedRight() || Traits.overruns(join.right()) ? null : stream(join.left());
    return left == null ? null : join.with(left, join.right()).asLookup();
  }
}
