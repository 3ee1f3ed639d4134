package io.millrace.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An operator with its inputs. Every plan is a relation that flows as rows with a sign; a stream is
 * a relation that only grows.
 */
public sealed interface Plan permits Scan, OuterRow, Join, Union, SetOperation, Plan.Unary {
  List<Plan> inputs();

  Plan withInputs(List<Plan> inputs);

  List<Symbol> outputs();

  /** The operator alone, in one line. */
  String describe();

  /** Those that it evaluates for each row. */
  default List<Expr> expressions() {
    return List.of();
  }

  /** The columns that it depends on outside its expressions, unless it compares whole rows. */
  default List<Symbol> reads() {
    return List.of();
  }

  default Plan mapExpressions(UnaryOperator<Expr> change) {
    return this;
  }

  /** Returns this same object if no input changed. */
  default Plan mapInputs(UnaryOperator<Plan> change) {
    List<Plan> changed = Parts.changed(inputs(), change);
    return changed == null ? this : withInputs(changed);
  }

  /** This operator and all below it. */
  default List<Plan> all() {
    List<Plan> all = new ArrayList<>(List.of(this));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(all.get(i).inputs());
    }
    return all;
  }

  /** An operator with one input, whose columns it keeps unless it says otherwise. */
  sealed interface Unary extends Plan
      permits Filter,
          Project,
          RangeWindow,
          RowsWindow,
          IntervalWindow,
          ValueWindow,
          Throttle,
          Match,
          Reporting,
          Verdict,
          Sample,
          Watch,
          Aggregate,
          Distinct,
          Ranking,
          Shortlist,
          Over,
          Unnest,
          Numbering,
          Sort,
          ToStream,
          Entries,
          Begin,
          Net,
          Relay,
          Aggregation,
          Tap,
          Peek,
          Partial,
          Inbox,
          Outbox {
    Plan input();

    Plan withInput(Plan input);

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
      return withInput(inputs.get(0));
    }

    @Override
    default List<Symbol> outputs() {
      return input().outputs();
    }

    @Override
    default String describe() {
      return getClass().getSimpleName();
    }
  }
}
