package io.millrace.compiler.codegen;

import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Watch;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows that come out of each operator, at the cost of one increment of a field, and the
 * failures of its expressions.
 */
final class RowCounts {
  private final ClassBuilder owner;
  private final IdentityHashMap<Plan, Variable> rows = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Variable> failures = new IdentityHashMap<>();

  /** The operator whose code is being generated. */
  private @Nullable Plan current;

  RowCounts(ClassBuilder owner) {
    this.owner = owner;
  }

  /** Has the generator write the plan's code, for a consumer that counts each row first. */
  void around(Plan plan, Tuple.Consumer next, Consumer<Tuple.Consumer> generator) {
    Plan above = current;
    Variable count = passesEveryRow(plan) ? null : fieldOf(plan, rows);
    Tuple.Consumer counting =
        (code, row) -> {
          if (count != null) {
            increment(code, count);
          }
          within(above, () -> next.accept(code, row));
        };
    within(plan, () -> generator.accept(counting));
  }

  private void within(@Nullable Plan plan, Runnable generation) {
    Plan outer = current;
    current = plan;
    generation.run();
    current = outer;
  }

  private static boolean passesEveryRow(Plan plan) {
    return (plan instanceof Project project && !project.canFail())
        || plan instanceof Watch
        || plan instanceof Tap;
  }

  /** Counts a failure of the current operator, unless the row is leaving. */
  void failure(Code code, Tuple row) {
    if (current != null) {
      Variable count = fieldOf(current, failures);
      code.ifThen(row.enters(), () -> increment(code, count));
    }
  }

  private Variable fieldOf(Plan plan, IdentityHashMap<Plan, Variable> fields) {
    return fields.computeIfAbsent(plan, _ -> owner.field("count", long.class));
  }

  private static void increment(Code code, Variable count) {
    code.assign(count, count.plus(Term.of(1L)));
  }

  /** Fills the arrays of rows and of failures, in the order of {@link Plan#all}. */
  @Nullable Term read(Code code, List<Term> arrays, Plan root) {
    List<Plan> parts = root.all();
    for (int place = 0; place < parts.size(); place++) {
      code.run(arrays.get(0).setAt(Term.of(place), rowsOf(parts.get(place))));
      Variable failed = failures.get(parts.get(place));
      if (failed != null) {
        code.run(arrays.get(1).setAt(Term.of(place), failed));
      }
    }
    return null;
  }

  /** An operator with no count of its own gives as many rows as it takes. */
  private Term rowsOf(Plan plan) {
    Variable own = rows.get(plan);
    return own != null ? own : rowsOf(plan.inputs().get(0));
  }
}
