package io.millrace.compiler.codegen;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.operator.Failures;
import java.util.HashMap;
import java.util.Map;

/**
 * A row on its way through generated code.
 *
 * @param sign {@link Term#ONE} itself where no row can leave
 * @param hash tells it from other rows, should an expression fail on it
 */
@SuppressWarnings("ReferenceEquality")
record Tuple(Map<Symbol, Value> values, Term sign, Failures.Origin origin, Term hash) {
  /** For what reads no column. */
  static final Tuple EMPTY = new Tuple(Map.of(), Term.ONE, Failures.Origin.STORED, Term.ZERO);

  /** Generates the code that takes a row. It is called once. */
  interface Consumer {
    void accept(Code code, Tuple row);
  }

  Value get(Symbol symbol) {
    return requireNonNull(values.get(symbol), symbol::name);
  }

  Term enters() {
    return sign == Term.ONE ? Term.TRUE : Term.ZERO.lessThan(sign);
  }

  Tuple with(Map<Symbol, Value> others) {
    return new Tuple(others, sign, origin, hash);
  }

  Tuple plus(Map<Symbol, Value> more) {
    Map<Symbol, Value> all = new HashMap<>(values);
    all.putAll(more);
    return with(all);
  }

  Tuple entering() {
    return new Tuple(values, Term.ONE, origin, hash);
  }
}
