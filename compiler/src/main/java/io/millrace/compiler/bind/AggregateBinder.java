package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.function.Overloads;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Symbol;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.SortItem;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.function.aggregate.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Binds the arguments of one aggregate, and picks its accumulators. */
final class AggregateBinder {
  /**
   * An aggregate whose arguments are still expressions.
   *
   * @param filter TRUE if it takes every row
   */
  record Bound(Accumulators.Resolved resolved, boolean distinct, Expr filter) {
    /** The arguments, then the filter. */
    List<Expr> operands() {
      return Stream.concat(resolved.arguments().stream(), Stream.of(filter)).toList();
    }

    boolean nullable(boolean mayBeEmpty) {
      boolean skipsRows =
          !filter.equals(Expr.Constant.TRUE)
              || resolved.arguments().stream().anyMatch(Expr::nullable);
      return resolved.ways().stream()
          .anyMatch(way ->
              way.result().result().takesNull()
                  || (!way.takesEmpty() && (mayBeEmpty || skipsRows)));
    }

    /** Only of the rows that meet this condition as well. */
    Bound where(Expr condition) {
      List<Expr> arguments =
          resolved.arguments().stream().map(argument -> guarded(argument, condition)).toList();
      return new Bound(
          new Accumulators.Resolved(arguments, resolved.ways()),
          distinct,
          Form.and(List.of(condition, filter)));
    }

    AggregateCall toCall(Symbol output, List<Expr> operands, Columns columns) {
      Expr test = operands.getLast();
      List<Symbol> arguments = columns.of(operands.subList(0, operands.size() - 1));
      return new AggregateCall(
          output,
          resolved.ways(),
          arguments,
          distinct,
          test.equals(Expr.Constant.TRUE) ? null : columns.of(test));
    }
  }

  private AggregateBinder() {}

  /** A built-in aggregate that the binder itself needs. */
  static Bound builtIn(String name, Coercions coercions, Expr... arguments) {
    return new Bound(
        Library.aggregate(name).orElseThrow().resolve(List.of(arguments), coercions),
        false,
        Expr.Constant.TRUE);
  }

  /** The sequence is asked for only if the order of the rows matters. */
  static Bound bind(
      Expression.Call call,
      Accumulators accumulators,
      ExpressionBinder binder,
      Supplier<Expr> sequence) {
    Expression.Modifiers modifiers = call.modifiers();
    Coercions coercions = binder.context.coercions;
    boolean counts = accumulators.offers().get(0).state() == Count.class;
    if (modifiers.star() && !call.arguments().isEmpty()) {
      throw new TextException(
          call.span(),
          "only a pattern counts the rows of a name; write COUNT(*), or count a column");
    } else if (modifiers.star() && !counts) {
      throw new TextException(call.span(), "only COUNT takes *; name a column");
    } else if (counts
        && !modifiers.star()
        && call.arguments().size() != 1
        && !modifiers.distinct()) {
      throw new TextException(call.span(), "write COUNT(*), or COUNT of one value");
    }
    Expr filter =
        modifiers.filter() == null ? Expr.Constant.TRUE : binder.condition(modifiers.filter());
    List<Expr> arguments = new ArrayList<>(binder.bind(call.arguments()));
    checkOwn(call, arguments, binder.scope);
    if (counts) {
      return count(
          arguments.stream().map(coercions::settle).toList(),
          modifiers.distinct(),
          filter,
          coercions);
    } else if (accumulators.isOrdered()) {
      arguments.add(orderKey(modifiers, arguments, binder, sequence));
    } else if (modifiers.withinGroup()) {
      arguments = percentileArguments(call, arguments, binder);
    }
    Accumulators.Resolved resolved = accumulators.resolve(arguments, coercions);
    List<Expr> guarded =
        resolved.arguments().stream().map(argument -> guarded(argument, filter)).toList();
    return new Bound(
        new Accumulators.Resolved(guarded, resolved.ways()), modifiers.distinct(), filter);
  }

  /** SQL gives an aggregate of outer columns alone to the outer query, which few readers expect. */
  private static void checkOwn(Expression.Call call, List<Expr> arguments, Scope scope) {
    List<Symbol> read =
        arguments.stream().flatMap(argument -> argument.symbols().stream()).toList();
    if (call.modifiers().over() == null
        && !read.isEmpty()
        && read.stream().allMatch(scope::isOuter)) {
      throw new TextException(
          call.span(),
          "this aggregate reads only columns of an outer query; compute it in that query");
    }
  }

  /** An argument does not fail on a row that the filter leaves out. */
  private static Expr guarded(Expr argument, Expr filter) {
    return argument.canFail() && !filter.equals(Expr.Constant.TRUE)
        ? Form.cases(filter, argument, Expr.Constant.nullOf(argument.type()))
        : argument;
  }

  /** COUNT(x) is COUNT(*) of the rows that have an x, which SUM(x) and AVG(x) count as well. */
  private static Bound count(
      List<Expr> values, boolean distinct, Expr filter, Coercions coercions) {
    List<Expr> tests = new ArrayList<>(List.of(filter));
    values.stream()
        .filter(value -> value.nullable() || value.canFail())
        .forEach(value -> tests.add(Form.not(Form.isNull(value))));
    List<Expr> kept =
        distinct ? values.stream().map(value -> guarded(value, filter)).toList() : List.of();
    return new Bound(
        new Accumulators.Resolved(kept, builtIn("count", coercions).resolved().ways()),
        distinct,
        Form.and(tests));
  }

  private static Expr orderKey(
      Expression.Modifiers modifiers,
      List<Expr> arguments,
      ExpressionBinder binder,
      Supplier<Expr> sequence) {
    Coercions coercions = binder.context.coercions;
    List<Expr> parts = new ArrayList<>();
    for (SortItem item : modifiers.orderBy()) {
      Expr key = binder.value(item.key());
      if (modifiers.distinct() && !arguments.contains(key)) {
        throw new TextException(
            item.key().span(), "with DISTINCT, an aggregate can be ordered only by its arguments");
      }
      parts.add(sortKey(key, item.descending(), item.nullsFirst(), coercions));
    }
    if (!modifiers.distinct()) {
      parts.add(sequence.get());
    } else if (parts.isEmpty()) {
      arguments.forEach(
          argument -> parts.add(sortKey(coercions.settle(argument), false, false, coercions)));
    }
    return parts.size() == 1 ? parts.get(0) : binder.operators.row(parts);
  }

  private static Expr sortKey(
      Expr key, boolean descending, boolean nullsFirst, Coercions coercions) {
    return Overloads.intrinsic("sortKey")
        .call(
            List.of(
                key,
                new Expr.Constant(Type.BOOLEAN, descending),
                new Expr.Constant(Type.BOOLEAN, nullsFirst)),
            coercions);
  }

  /** {@code f(p) WITHIN GROUP (ORDER BY x)} is {@code f(x, p)}. */
  private static List<Expr> percentileArguments(
      Expression.Call call, List<Expr> arguments, ExpressionBinder binder) {
    List<SortItem> order = call.modifiers().orderBy();
    if (order.size() != 1
        || arguments.size() != 1
        || (order.get(0).descending() && !call.name().is("percentile_cont"))) {
      throw new TextException(
          call.span(),
          "write " + call.name() + "(fraction) WITHIN GROUP (ORDER BY value), in ascending order");
    }
    Expr fraction = arguments.get(0);
    Expr mirrored =
        order.get(0).descending()
            ? Operators.call(
                "-", binder.context.coercions, new Expr.Constant(Type.INT, 1), fraction)
            : fraction;
    return List.of(binder.bind(order.get(0).key()), mirrored);
  }
}
