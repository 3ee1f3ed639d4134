package io.millrace.compiler.lower;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.program.Guard;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.value.Carrier;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the comparisons by which the engine can keep rows from a query that would drop them. */
public final class Guards {
  private Guards() {}

  /**
   * Takes a template's plan, and its parameters as the stage numbers them. A conjunct that can fail
   * must see all its rows, so those after it are no guards.
   */
  public static List<Guard> of(Plan plan, List<QueryDefinition.Parameter> parameters) {
    List<Plan> parts = plan.all();
    if (parts.stream()
            .filter(part -> part instanceof Scan scan && !scan.source().isTimeless())
            .count()
        != 1) {
      return List.of();
    }
    for (Plan part : parts) {
      if (part instanceof Filter filter
          && filter.input() instanceof Scan scan
          && Traits.grows(scan)) {
        return Form.conjuncts(filter.condition()).stream()
            .takeWhile(conjunct -> !conjunct.canFail())
            .flatMap(conjunct -> Stream.ofNullable(guard(conjunct, scan, parameters)))
            .toList();
      }
    }
    return List.of();
  }

  private static @Nullable Guard guard(
      Expr conjunct, Scan scan, List<QueryDefinition.Parameter> parameters) {
    if (!(conjunct instanceof Form form)
        || !List.of(Form.Op.EQUAL, Form.Op.LESS, Form.Op.AT_MOST).contains(form.op())) {
      return null;
    }
    int side = form.operands().get(0) instanceof Expr.Ref ? 0 : 1;
    Guard.Test test =
        form.op() == Form.Op.EQUAL
            ? Guard.Test.EQUAL
            : side == 0 ? Guard.Test.AT_MOST : Guard.Test.AT_LEAST;
    Expr operand = form.operands().get(1 - side);
    if (!(form.operands().get(side) instanceof Expr.Ref ref)
        || !ref.type().equals(operand.type())
        || !isIndexed(ref.type(), test)) {
      return null;
    }
    String column =
        scan.source().layout().columns().get(scan.outputs().indexOf(ref.symbol())).name();
    if (operand instanceof Expr.Parameter parameter) {
      return new Guard(column, test, true, parameters.indexOf(parameter.definition()));
    }
    return operand instanceof Expr.Blank blank
        ? new Guard(column, test, false, blank.index())
        : null;
  }

  private static boolean isIndexed(Type type, Guard.Test test) {
    return Carrier.of(type) != Carrier.REFERENCE
        || (test == Guard.Test.EQUAL && type.equals(Type.VARCHAR));
  }
}
