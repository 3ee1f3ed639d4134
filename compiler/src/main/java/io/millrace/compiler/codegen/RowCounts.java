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
import org.jspecify.annotations.Nullable;

/** Counts the rows that come out of each operator, at the cost of one increment of a field. */
final class RowCounts {
  private final ClassBuilder owner;
  private final IdentityHashMap<Plan, Variable> counts = new IdentityHashMap<>();

  RowCounts(ClassBuilder owner) {
    this.owner = owner;
  }

  /** The consumer of the plan's rows, which counts them first unless its input's count will do. */
  Tuple.Consumer counting(Plan plan, Tuple.Consumer next) {
    if (passesEveryRow(plan)) {
      return next;
    }
    Variable count = counts.computeIfAbsent(plan, unused -> owner.field("count", long.class));
    return (code, row) -> {
      code.assign(count, count.plus(Term.of(1L)));
      next.accept(code, row);
    };
  }

  private static boolean passesEveryRow(Plan plan) {
    return (plan instanceof Project project && !project.canFail())
        || plan instanceof Watch
        || plan instanceof Tap;
  }

  /** Writes each count into the array, in the order of {@link Plan#all}. */
  @Nullable Term read(Code code, Term array, Plan root) {
    List<Plan> parts = root.all();
    for (int place = 0; place < parts.size(); place++) {
      code.run(array.setAt(Term.of(place), countOf(parts.get(place))));
    }
    return null;
  }

  private Term countOf(Plan plan) {
    Variable own = counts.get(plan);
    return own != null ? own : countOf(plan.inputs().get(0));
  }
}
