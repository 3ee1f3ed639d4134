package io.millrace.compiler.codegen;

import static io.millrace.compiler.codegen.AccumulatorCode.passes;

import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.SeenValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Generates the counting of values for one aggregation's DISTINCT aggregates. */
final class DistinctCode {
  /** What a DISTINCT aggregate takes. */
  record Values(List<Symbol> arguments, @Nullable Symbol filter) {}

  /** The counts of one list of arguments, under each of its filters. */
  private record Table(Variable operator, RowCode key, List<Values> filtered) {}

  private final StageGenerator stage;
  private final Aggregation plan;
  private final Map<List<Symbol>, Table> tables = new LinkedHashMap<>();

  DistinctCode(StageGenerator stage, Aggregation plan) {
    this.stage = stage;
    this.plan = plan;
    plan.calls().stream()
        .filter(AggregateCall::distinct)
        .map(call -> new Values(call.arguments(), call.filter()))
        .distinct()
        .forEach(
            values -> tables.computeIfAbsent(values.arguments, this::table).filtered.add(values));
  }

  private Table table(List<Symbol> arguments) {
    return new Table(
        stage.declare(SeenValues.class),
        RowCode.of(Symbols.concat(plan.keys(), arguments)),
        new ArrayList<>());
  }

  void make() {
    for (Table table : tables.values()) {
      stage
          .make(table.operator, plan, Map.of(), table.key.shape(), Term.of(table.filtered.size()))
          .as("distinct values")
          .of(
              List.of(
                  table.filtered.get(0).arguments,
                  table.filtered.stream().map(Values::filter).toList()))
          .with(Role.KEY, table.key);
    }
  }

  /** Counts a row in or out. Gives whether it is the first or the last with each of its values. */
  Map<Values, Term> count(Code code, Tuple row) {
    Map<Values, Term> crossings = new HashMap<>();
    for (Table table : tables.values()) {
      List<Variable> crosses = new ArrayList<>();
      Term passesAny = Term.FALSE;
      for (Values values : table.filtered) {
        Variable flag = code.declare(Term.FALSE);
        crosses.add(flag);
        crossings.put(values, flag);
        passesAny = passesAny.or(passes(values.filter, row));
      }
      code.ifThen(passesAny, () -> count(code, table, row, crosses));
    }
    return crossings;
  }

  private static void count(Code code, Table table, Tuple row, List<Variable> crosses) {
    Term value = code.keep(table.key.intern(code, table.operator.field("values"), row));
    for (int i = 0; i < crosses.size(); i++) {
      Term counted = table.operator.invoke("count", value, Term.of(i), row.sign());
      code.assign(crosses.get(i), passes(table.filtered.get(i).filter, row).and(counted));
    }
    code.ifThen(row.enters().not(), () -> code.run(table.operator.invoke("forgetIfUnused", value)));
  }
}
