package io.millrace.compiler.bind;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one clause. */
final class ExpressionBinder {
  /** What a clause allows beyond scalars. Without {@code aggregates} it has no OVER either. */
  record Clause(
      String name,
      @Nullable Aggregates aggregates,
      @Nullable Analytics analytics,
      List<QueryExpression.Item> aliases) {
    static Clause plain(String name) {
      return new Clause(name, null, null, List.of());
    }
  }

  final Context context;
  final Scope scope;
  final Operators operators;

  /** For the subqueries and analytics so far, each after those within it. */
  final List<Step> steps = new ArrayList<>();

  private final Clause clause;
  private final Function<Expression, @Nullable Expr> special;
  private final IdentityHashMap<Expression, Expr> aliased = new IdentityHashMap<>();
  private final Set<Expression> expanding = Collections.newSetFromMap(new IdentityHashMap<>());

  ExpressionBinder(Context context, Scope scope, Clause clause) {
    this(context, scope, clause, term -> null);
  }

  /**
   * Takes what binds the terms that have a meaning of their own here, and gives null for others.
   */
  ExpressionBinder(
      Context context, Scope scope, Clause clause, Function<Expression, @Nullable Expr> special) {
    this.special = special;
    this.context = context;
    this.scope = scope;
    this.clause = clause;
    operators = new Operators(context);
  }

  /** Places what the functions and conversions of a term throw. */
  static <T> T at(Span span, Supplier<T> binding) {
    try {
      return binding.get();
    } catch (ValueException e) {
      throw new TextException(span, e.getMessage());
    }
  }

  Expr value(Expression term) {
    return context.coercions.settle(bind(term));
  }

  List<Expr> values(List<Expression> terms) {
    return terms.stream().map(this::value).toList();
  }

  /** The value of a clause that needs this type. */
  Expr as(Expression term, Type type, String needs) {
    Expr value = bind(term);
    if (Coercions.cost(value, type) >= Coercions.NONE) {
      throw new TextException(
          term.span(), needs + " needs a " + type + ", and this is " + value.type());
    }
    return at(term.span(), () -> context.coercions.convert(value, type));
  }

  void refuseSubqueries() {
    if (!steps.isEmpty()) {
      throw new TextException(steps.get(0).span(), clause.name() + " cannot have a subquery");
    }
  }

  /** A condition to which NULL is as good as FALSE. */
  Expr condition(Expression term) {
    if (term instanceof Expression.Quantified test && !test.all()) {
      return at(term.span(), () -> new Subqueries(this).quantified(test, false));
    }
    return at(term.span(), () -> operators.truth(bind(term)));
  }

  /** An item of the SELECT list, which its alias then stands for. */
  Expr item(Expression term) {
    Expr value = aliased.get(term);
    if (value == null) {
      expanding.add(term);
      value = value(term);
      expanding.remove(term);
      aliased.put(term, value);
    }
    return value;
  }

  /** Takes over the items that another clause has bound, so that their subqueries are the same. */
  void shareItems(ExpressionBinder other) {
    aliased.putAll(other.aliased);
  }

  /** The result may still be {@link Expr.Untyped}. */
  Expr bind(Expression term) {
    context.countTerms(1, term.span());
    Expr value = at(term.span(), () -> translate(term));
    Budget.checked(value.type(), term.span());
    context.catalog.onTerm.accept(term.span(), value);
    return value;
  }

  List<Expr> bind(List<Expression> terms) {
    return terms.stream().map(this::bind).toList();
  }

  private Expr translate(Expression term) {
    Expr own = special.apply(term);
    if (own != null) {
      return own;
    } else if (term instanceof Expression.Literal literal) {
      return Literals.of(literal);
    } else if (term instanceof Expression.Interval interval) {
      return Amounts.duration(interval.amount(), Long.MIN_VALUE, context.coercions);
    } else if (term instanceof Expression.Parameter parameter) {
      return new Expr.Untyped(parameter.name());
    } else if (term instanceof Expression.Identifier identifier) {
      return column(identifier.name());
    } else if (term instanceof Expression.Field field) {
      return field(field);
    } else if (term instanceof Expression.Call call) {
      return call(call);
    } else if (term instanceof Expression.Case cases) {
      return cases.operand() == null
          ? cases(cases, null)
          : context.let(bind(cases.operand()), once -> cases(cases, once));
    } else if (term instanceof Expression.Cast cast) {
      return operators.cast(bind(cast.value()), Types.of(cast.type()), cast.orNull());
    } else if (term instanceof Expression.Subquery subquery) {
      return new Subqueries(this).scalar(subquery);
    } else if (term instanceof Expression.Exists exists) {
      return new Subqueries(this).exists(exists);
    }
    return new Subqueries(this).quantified((Expression.Quantified) term, true);
  }

  private Expr column(Name name) {
    Field field = scope.own(null, name);
    if (field != null) {
      return field.value();
    }
    for (QueryExpression.Item item : clause.aliases()) {
      Expression term = item.expression();
      if (term != null
          && item.name() != null
          && item.name().is(name.text())
          && !expanding.contains(term)) {
        Expr value = item(term);
        context.budget().countTerms(value, name.span());
        return value;
      }
    }
    field = scope.find(name);
    if (field != null) {
      return field.value();
    } else if (name.is("current_timestamp") || name.is("current_date")) {
      return context.coercions.convert(
          Form.NOW, name.is("current_date") ? Type.DATE : Type.TIMESTAMP);
    }
    throw scope.noColumn(name);
  }

  private Expr field(Expression.Field field) {
    Name name = field.name();
    if (field.base() instanceof Expression.Identifier base) {
      Scope source = new Scope(scope.of(base.name()), null);
      Field column = source.own(base.name(), name);
      if (column != null) {
        return column.value();
      }
      Field row = scope.find(base.name());
      if (row == null || row.symbol().type().kind() != Type.Kind.ROW) {
        throw source.fields().isEmpty() ? scope.noSource(base.name()) : source.noColumn(name);
      }
    }
    Expr row = value(field.base());
    if (row.type().kind() != Type.Kind.ROW) {
      throw new TextException(name.span(), "only a ROW has fields, and this is " + row.type());
    }
    List<String> names = row.type().members().stream().map(Column::name).toList();
    int position =
        IntStream.range(0, names.size())
            .filter(i -> name.is(names.get(i)))
            .findFirst()
            .orElseThrow(() -> Scope.noColumn(name, " in " + row.shortText(), names));
    return member(row, position);
  }

  static Expr member(Expr row, int position) {
    return new Form(
        Form.Op.MEMBER,
        row.type().member(position),
        List.of(row, new Expr.Constant(Type.INT, position)));
  }

  private Expr cases(Expression.Case cases, @Nullable Expr operand) {
    List<Expr> conditions =
        cases.conditions().stream()
            .map(when ->
                operand == null
                    ? condition(when)
                    : at(when.span(), () -> operators.compare("=", operand, bind(when))))
            .toList();
    List<Expr> results = new ArrayList<>(bind(cases.results()));
    results.add(cases.otherwise() == null ? new Expr.Untyped(null) : bind(cases.otherwise()));
    return operators.cases(conditions, results);
  }

  private Expr call(Expression.Call call) {
    Name name = call.name();
    UserFunctions users = new UserFunctions(context);
    if (call.modifiers().over() != null) {
      if (clause.analytics() == null) {
        throw new TextException(
            call.span(),
            "OVER cannot be used in "
                + clause.name()
                + "; filter on it with QUALIFY, or compute it in a subquery");
      }
      return clause.analytics().bind(call, this);
    }
    Accumulators aggregate = users.aggregate(name);
    if (aggregate != null) {
      if (clause.aggregates() == null) {
        String advice =
            clause.name().equals("WHERE")
                ? "; filter groups with HAVING"
                : "; compute it in a subquery";
        throw new TextException(
            call.span(), "an aggregate cannot be used in " + clause.name() + advice);
      }
      return clause.aggregates().bind(call, aggregate);
    } else if (Analytics.FUNCTIONS.contains(name.lowerCase())
        && context.catalog.function(name.text()) == null) {
      throw new TextException(call.span(), name + " needs OVER (...)");
    }
    Expr result = scalarCall(call, users);
    if (!call.modifiers().equals(Expression.Modifiers.NONE)) {
      throw new TextException(
          call.span(), name + " is no aggregate, so it takes no *, DISTINCT, ORDER BY or FILTER");
    }
    return result;
  }

  private Expr scalarCall(Expression.Call call, UserFunctions users) {
    String name = call.name().lowerCase();
    Expr shifted =
        name.equals("+") || name.equals("-") ? shiftByMonths(name, call.arguments()) : null;
    if (shifted != null) {
      return shifted;
    }
    Catalog.Entry own = context.catalog.function(name);
    if (own == null && !Library.scalarNames().contains(name)) {
      ForeignNames.refuseFunction(call.name());
    }
    List<Expr> arguments = bind(call.arguments());
    Expr result =
        own != null ? users.call(own, call.span(), arguments) : operators.apply(name, arguments);
    return result != null
        ? result
        : Library.scalar(name)
            .orElseThrow(() -> users.unknown(call.name()))
            .call(arguments, context.coercions);
  }

  private @Nullable Expr shiftByMonths(String operator, List<Expression> terms) {
    for (int side = operator.equals("+") ? 0 : 1; side < 2; side++) {
      Long months = Amounts.months(terms.get(side));
      if (months != null) {
        Expr count = Expr.Constant.of(operator.equals("+") ? months : -months);
        return Operators.call("add_months", context.coercions, bind(terms.get(1 - side)), count);
      }
    }
    return null;
  }

  /** Adds the steps so far to a plan. */
  Plan attach(Plan plan) {
    Plan extended = plan;
    for (Step step : steps) {
      extended = step.attach(extended);
    }
    steps.clear();
    return extended;
  }

  /** Each conjunct's subqueries see only the rows that have passed those before it. */
  Plan filter(Plan plan, Expression condition) {
    Plan filtered = plan;
    List<Expr> waiting = new ArrayList<>();
    for (Expression conjunct : conjuncts(condition)) {
      Expr test = condition(conjunct);
      if (!steps.isEmpty()) {
        filtered = attach(Filter.of(filtered, waiting));
        waiting.clear();
      }
      waiting.add(test);
    }
    return Filter.of(filtered, waiting);
  }

  private static List<Expression> conjuncts(Expression condition) {
    return condition instanceof Expression.Call call && call.name().is("and")
        ? call.arguments()
        : List.of(condition);
  }
}
