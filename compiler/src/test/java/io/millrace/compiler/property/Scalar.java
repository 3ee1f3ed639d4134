package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.List;

/** A random scalar expression, which may fail. */
record Scalar(Sql sql, ScalarForm.Order order, List<Scalar> operands) {
  /** No operation has only literals under it, since either side may then refuse it in advance. */
  static Scalar draw(Choices choices, ScalarType type, int depth) {
    return choices.part(
        type.name(),
        () -> {
          if (depth == 0 || choices.below(4) == 0) {
            return leaf(Sql.of(choices.of(type.columns())));
          }
          ScalarForm form =
              choices.of(ScalarForm.ALL.stream().filter(f -> f.result() == type).toList());
          List<Scalar> operands = new ArrayList<>();
          for (ScalarType operand : form.operands()) {
            boolean isLiteral = !operands.isEmpty() && choices.oneIn(4);
            operands.add(
                isLiteral ? leaf(operand.literal(choices)) : draw(choices, operand, depth - 1));
          }
          Object[] pieces = operands.stream().map(Scalar::sql).toArray();
          Sql sql = Sql.spelled("(" + form.cql() + ")", "(" + form.plain() + ")", pieces);
          return new Scalar(sql, form.order(), operands);
        });
  }

  private static Scalar leaf(Sql sql) {
    return new Scalar(sql, ScalarForm.Order.STRICT, List.of());
  }
}
