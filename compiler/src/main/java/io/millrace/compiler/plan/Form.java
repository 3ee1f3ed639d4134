package io.millrace.compiler.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.runtime.function.Casts;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An operation that the compiler itself generates, since it is no plain call. */
public record Form(Op op, Type type, List<Expr> operands) implements Expr {
  public enum Op {
    AND("AND"),
    OR("OR"),
    EQUAL("="),
    LESS("<"),
    AT_MOST("<="),
    /** Equal, or both NULL. */
    SAME("IS NOT DISTINCT FROM"),
    /** The second operand is a constant ARRAY without NULL. */
    IN_SET("IN"),
    NOT,
    IS_NULL,
    /** A condition and its result in turn, then the ELSE. */
    CASE,
    COALESCE,
    GREATEST,
    LEAST,
    /** The second operand is the time zone. */
    CAST,
    /** An ARRAY, a MAP or a ROW of the operands. */
    CONSTRUCT,
    /** The field of a ROW at a constant position. */
    MEMBER,
    /** NULL where its operand fails. */
    TRY,
    /** As TRY, and reports the failure. */
    REPORT,
    /** The current instant. */
    NOW,
    /** A number that grows from row to row. */
    SEQUENCE;

    private final @Nullable String infix;

    Op() {
      infix = null;
    }

    Op(String infix) {
      this.infix = infix;
    }
  }

  public static final Form NOW = new Form(Op.NOW, Type.TIMESTAMP, List.of());
  public static final Form SEQUENCE = new Form(Op.SEQUENCE, Type.BIGINT, List.of());

  public static Expr test(Op op, Expr... operands) {
    return new Form(op, Type.BOOLEAN, List.of(operands));
  }

  public static Expr not(Expr operand) {
    return operand instanceof Form form && form.op == Op.NOT
        ? form.operands.get(0)
        : test(Op.NOT, operand);
  }

  public static Expr isNull(Expr operand) {
    return test(Op.IS_NULL, operand);
  }

  public static Expr and(List<Expr> operands) {
    List<Expr> flat = operands.stream().flatMap(operand -> conjuncts(operand).stream()).toList();
    return flat.isEmpty()
        ? Constant.TRUE
        : flat.size() == 1 ? flat.get(0) : new Form(Op.AND, Type.BOOLEAN, flat);
  }

  /** The parts of a condition that must all be true. */
  public static List<Expr> conjuncts(Expr condition) {
    if (condition instanceof Form form && form.op == Op.AND) {
      return form.operands;
    }
    return condition.equals(Constant.TRUE) ? List.of() : List.of(condition);
  }

  /** Takes conditions and results in turn, then the ELSE. */
  public static Expr cases(Expr... operands) {
    return new Form(Op.CASE, operands[1].type(), List.of(operands));
  }

  public static boolean is(Expr expr, Op op) {
    return expr instanceof Form form && form.op == op;
  }

  @Override
  public boolean nullable() {
    return switch (op) {
      case IS_NULL, SAME, CONSTRUCT, NOW, SEQUENCE -> false;
      case MEMBER, TRY, REPORT -> true;
      case COALESCE, GREATEST, LEAST -> operands.stream().allMatch(Expr::nullable);
      case CASE ->
          IntStream.range(0, operands.size())
              .anyMatch(
                  i -> (i % 2 == 1 || i == operands.size() - 1) && operands.get(i).nullable());
      default -> operands.stream().anyMatch(Expr::nullable);
    };
  }

  @Override
  public Expr withOperands(List<Expr> others) {
    return new Form(op, type, others);
  }

  @Override
  public boolean canFail() {
    boolean itself =
        (op == Op.CAST && Casts.canFail(operands.get(0).type(), type))
            || (op == Op.CONSTRUCT && type.kind() == Type.Kind.MAP);
    return op != Op.TRY && (itself || Expr.super.canFail());
  }

  @Override
  public String toString() {
    if (op.infix != null) {
      return operands.stream().map(Form::nested).collect(joining(" " + op.infix + " "));
    }
    return switch (op) {
      case NOT -> "NOT " + nested(operands.get(0));
      case IS_NULL -> nested(operands.get(0)) + " IS NULL";
      case CAST -> "CAST(" + operands.get(0) + " AS " + type + ")";
      case CASE -> describeCase();
      case MEMBER -> operands.get(0) + "." + operands.get(0).type().members().get(member()).name();
      default ->
          operands.stream()
              .map(Expr::toString)
              .collect(joining(", ", (op == Op.CONSTRUCT ? type.kind() : op) + "(", ")"));
    };
  }

  /** The position of a MEMBER. */
  public int member() {
    return (Integer) requireNonNull(((Constant) operands.get(1)).value());
  }

  private String describeCase() {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ").append(operands.get(i)).append(" THEN ").append(operands.get(i + 1));
    }
    return text + " ELSE " + operands.getLast() + " END";
  }

  static String nested(Expr operand) {
    boolean isInfix =
        (operand instanceof Form form && form.op.infix != null)
            || (operand instanceof Call call && call.isInfix());
    return isInfix ? "(" + operand + ")" : operand.toString();
  }
}
