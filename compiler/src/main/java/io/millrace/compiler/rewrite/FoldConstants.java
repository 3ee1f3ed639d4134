package io.millrace.compiler.rewrite;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Expr.Constant;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Routine;
import io.millrace.runtime.function.Casts;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.ValueException;
import java.lang.reflect.InvocationTargetException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out what does not depend on a row. What fails is left to fail on each row. */
final class FoldConstants implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (plan instanceof Filter filter && filter.condition().equals(Constant.TRUE)) {
      return filter.input();
    }
    Plan folded = plan.mapExpressions(FoldConstants::fold);
    return folded.expressions().equals(plan.expressions()) ? plan : folded;
  }

  private static Expr fold(Expr written) {
    Expr expr = written.mapOperands(FoldConstants::fold);
    if (expr instanceof Expr.Let let && let.value().isTrivial()) {
      return fold(let.body().substitute(Map.of(let.symbol(), let.value())));
    } else if (expr instanceof Call call) {
      return call(call);
    }
    return expr instanceof Form form ? form(form) : expr;
  }

  private static Expr call(Call call) {
    Routine routine = call.routine();
    boolean isPlain =
        !routine.isUsers()
            && !routine.method().isVarArgs()
            && routine.result().mode() == Routine.Mode.CARRIER
            && routine.parameters().stream()
                .allMatch(parameter -> parameter.mode() == Routine.Mode.CARRIER);
    List<Object> values = values(call);
    if (!isPlain || values == null) {
      return call;
    }
    try {
      return new Constant(call.type(), routine.method().invoke(null, values.toArray()));
    } catch (InvocationTargetException failed) {
      return call;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null unless every operand is a constant other than NULL. */
  private static @Nullable List<Object> values(Expr expr) {
    List<Object> values = new ArrayList<>();
    for (Expr operand : expr.operands()) {
      if (!(operand instanceof Constant constant) || constant.value() == null) {
        return null;
      }
      values.add(constant.value());
    }
    return values;
  }

  private static Expr form(Form form) {
    List<Expr> operands = form.operands();
    List<Object> values = values(form);
    return switch (form.op()) {
      case AND -> logic(form, Constant.TRUE);
      case OR -> logic(form, Constant.FALSE);
      case NOT -> values == null ? form : truth(values.get(0).equals(false));
      case EQUAL, SAME ->
          values == null ? form : truth(Order.compare(values.get(0), values.get(1)) == 0);
      case LESS -> values == null ? form : truth(Order.compare(values.get(0), values.get(1)) < 0);
      case AT_MOST ->
          values == null ? form : truth(Order.compare(values.get(0), values.get(1)) <= 0);
      case IS_NULL ->
          operands.get(0).nullable() || operands.get(0).canFail() ? form : Constant.FALSE;
      case COALESCE -> operands.get(0).nullable() ? form : operands.get(0);
      case CASE -> cases(form);
      case CAST -> values == null ? form : cast(form, values);
      default -> form;
    };
  }

  private static Expr truth(boolean value) {
    return value ? Constant.TRUE : Constant.FALSE;
  }

  private static Expr logic(Form form, Constant neutral) {
    List<Expr> kept = new ArrayList<>();
    for (Expr operand : form.operands()) {
      if (operand instanceof Constant constant
          && constant.value() != null
          && !constant.equals(neutral)) {
        if (kept.stream().noneMatch(Expr::canFail)) {
          return constant;
        }
        kept.add(constant);
        break;
      } else if (!operand.equals(neutral)) {
        kept.addAll(Form.is(operand, form.op()) ? operand.operands() : List.of(operand));
      }
    }
    return kept.isEmpty() ? neutral : kept.size() == 1 ? kept.get(0) : form.withOperands(kept);
  }

  private static Expr cases(Form form) {
    List<Expr> operands = form.operands();
    List<Expr> kept = new ArrayList<>();
    int at = 0;
    for (; at + 1 < operands.size() && !operands.get(at).equals(Constant.TRUE); at += 2) {
      if (!(operands.get(at) instanceof Constant)) {
        kept.addAll(operands.subList(at, at + 2));
      }
    }
    kept.add(operands.get(Math.min(at + 1, operands.size() - 1)));
    return kept.size() == 1 ? kept.get(0) : form.withOperands(kept);
  }

  private static Expr cast(Form form, List<Object> values) {
    try {
      Type from = form.operands().get(0).type();
      return new Constant(
          form.type(),
          Casts.cast(values.get(0), from, form.type(), ZoneId.of((String) values.get(1))));
    } catch (ValueException failed) {
      return form;
    }
  }
}
