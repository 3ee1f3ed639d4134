package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.SortKey;
import io.millrace.runtime.value.Order;
import java.util.List;
import java.util.Objects;

/** Generates SQL's equality and order, for values of one type. */
@SuppressWarnings("ReferenceEquality")
final class Comparisons {
  private Comparisons() {}

  static Value test(Form.Op op, Value left, Value right) {
    if (op == Form.Op.SAME) {
      boolean neverNull = left.isNull() == Term.FALSE && right.isNull() == Term.FALSE;
      Term sameNullness = neverNull ? Term.TRUE : left.isNull().equalTo(right.isNull());
      return Value.notNull(Type.BOOLEAN, sameNullness.and(equal(left, right)));
    }
    Term isNull = left.isNull().or(right.isNull());
    Term holds =
        op == Form.Op.EQUAL
            ? equal(left, right)
            : op == Form.Op.LESS ? less(left, right) : less(right, left).not();
    return new Value(Type.BOOLEAN, isNull.not().and(holds), isNull);
  }

  private static Term equal(Value left, Value right) {
    if (left.isReference()) {
      return Term.call(Objects.class, "equals", left.carrier(), right.carrier());
    }
    return left.isReal()
        ? Term.call(Order.class, "equal", left.asDouble(), right.asDouble())
        : left.carrier().equalTo(right.carrier());
  }

  /** Of values that are not NULL. */
  static Term less(Value left, Value right) {
    if (left.isReference()) {
      return order(left, right).lessThan(Term.ZERO);
    }
    return left.isReal()
        ? Term.call(Order.class, "less", left.asDouble(), right.asDouble())
        : left.carrier().lessThan(right.carrier());
  }

  private static Term order(Value left, Value right) {
    return left.isReference()
        ? Term.call(Order.class, "compare", left.carrier(), right.carrier())
        : Term.call(Long.class, "compare", left.key(), right.key());
  }

  /** A method that takes rows and two slots, and compares those rows by the keys. */
  static ClassBuilder.Body comparator(RowCode rows, List<SortKey> keys) {
    return (code, parameters) -> {
      Tuple first = Tuple.EMPTY.with(rows.load(code, parameters.get(0), parameters.get(1)));
      Tuple second = Tuple.EMPTY.with(rows.load(code, parameters.get(0), parameters.get(2)));
      Variable order = code.declare(Term.ZERO);
      code.block(decided -> {
        for (SortKey key : keys) {
          code.assign(order, order(key, first.get(key.symbol()), second.get(key.symbol())));
          code.leaveIf(order.equalTo(Term.ZERO).not(), decided);
        }
      });
      return order;
    };
  }

  private static Term order(SortKey key, Value left, Value right) {
    Term leftNull = left.isNull().cast(int.class);
    Term rightNull = right.isNull().cast(int.class);
    return left.isNull()
        .or(right.isNull())
        .choose(
            key.nullsFirst() ? rightNull.minus(leftNull) : leftNull.minus(rightNull),
            key.descending() ? order(right, left) : order(left, right));
  }
}
