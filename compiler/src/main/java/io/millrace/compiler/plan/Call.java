package io.millrace.compiler.plan;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import java.util.List;
import java.util.stream.IntStream;

/** A call of a function or of an arithmetic operator. */
public record Call(Routine routine, List<Expr> operands) implements Expr {
  @Override
  public Type type() {
    return routine.type();
  }

  @Override
  public boolean nullable() {
    return routine.result().takesNull()
        || IntStream.range(0, operands.size())
            .anyMatch(i -> !routine.argument(i).takesNull() && operands.get(i).nullable());
  }

  @Override
  public Expr withOperands(List<Expr> others) {
    return new Call(routine, others);
  }

  @Override
  public boolean canFail() {
    return routine.canFail() || Expr.super.canFail();
  }

  @Override
  public String toString() {
    String name = routine.name();
    if (name.equals("negate")) {
      return "-" + Form.nested(operands.get(0));
    }
    return isInfix()
        ? Form.nested(operands.get(0)) + " " + name + " " + Form.nested(operands.get(1))
        : operands.stream().map(Expr::toString).collect(joining(", ", name + "(", ")"));
  }

  boolean isInfix() {
    return operands.size() == 2 && !Character.isLetter(routine.name().charAt(0));
  }
}
