package io.millrace.compiler.lower;

import io.millrace.api.Column;
import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.QueryDefinition;
import java.util.List;

/**
 * A physical plan without the constants that it compares with or outputs. Queries that differ only
 * in those have equal templates, and share one class.
 *
 * @param text the plan's lines, since two symbols with one number are equal whatever their names
 */
public record Template(
    Plan plan,
    int blanks,
    List<String> text,
    List<Symbol> outputs,
    List<Column> columns,
    Emit emit,
    QueryDefinition.Delivery delivery) {
  /**
   * Adds the constants to the list, each at the index of the {@link Expr.Blank} that stands for it.
   */
  public static Template of(PhysicalQuery query, List<Object> constants) {
    BoundQuery bound = query.bound();
    return of(
        query.plan(), bound.outputs(), bound.columns(), bound.emit(), query.delivery(), constants);
  }

  /** The same for any plan, such as a piece of a query. */
  public static Template of(
      Plan original,
      List<Symbol> outputs,
      List<Column> columns,
      Emit emit,
      QueryDefinition.Delivery delivery,
      List<Object> constants) {
    Plan plan = new Blanks(constants).in(original);
    return new Template(
        plan,
        constants.size(),
        plan.all().stream().map(Plan::describe).toList(),
        outputs,
        columns,
        emit,
        delivery);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** A class has only so many fields, and queries that differ in more are rare. */
  private static final int MAX_BLANKS = 64;

  private record Blanks(List<Object> constants) {
    Plan in(Plan original) {
      Plan plan = original.mapInputs(this::in);
      if (plan instanceof Filter) {
        return plan.mapExpressions(this::inCondition);
      } else if (plan instanceof Project) {
        return plan.mapExpressions(this::blank);
      }
      return plan instanceof Aggregation groups
          ? groups.with(groups.grouping(), inCondition(groups.having()), groups.projection())
          : plan;
    }

    /** One that can fail is left alone, since the report of a failure quotes it. */
    private Expr inCondition(Expr condition) {
      if (!(condition instanceof Form form) || (form.op() != Form.Op.AND && form.canFail())) {
        return condition;
      }
      return switch (form.op()) {
        case AND, OR, NOT -> form.mapOperands(this::inCondition);
        case EQUAL, LESS, AT_MOST -> form.mapOperands(this::blank);
        default -> form;
      };
    }

    private Expr blank(Expr expr) {
      if (expr instanceof Expr.Constant constant
          && constant.value() != null
          && constants.size() < MAX_BLANKS) {
        constants.add(constant.value());
        return new Expr.Blank(constant.type(), constants.size() - 1);
      }
      return expr;
    }
  }
}
