package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Begin;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.QueryExpression.SetOperator;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds what stands around SELECTs: WITH, set operators and stream operators. */
final class QueryBinder {
  private final Context context;

  QueryBinder(Context context) {
    this.context = context;
  }

  /** The body of a view or a query. */
  Relation definition(Catalog.Entry entry, Span use, Emit emit) {
    return context.expand(
        entry,
        use,
        inner -> {
          if (!(entry.statement() instanceof Statement.CreateView view)) {
            QueryExpression query = ((Statement.CreateQuery) entry.statement()).query();
            return new QueryBinder(inner.within(new Context.Setting(emit, null, List.of())))
                .bind(query, null);
          } else if (view.timing().timeBy() != null) {
            return FromBinder.scan(inner.catalog.derivations.retimed(view, inner), inner.symbols);
          }
          Inputs.checkUntimed(view.timing());
          return new QueryBinder(inner).bind(view.query(), null);
        });
  }

  Relation bind(QueryExpression query, @Nullable Scope outer) {
    return switch (query) {
      case QueryExpression.Select select -> new SelectBinder(context, select, null).bind(outer);
      case QueryExpression.Ordered ordered ->
          new SelectBinder(context, asSelect(ordered.query()), ordered).bind(outer);
      case QueryExpression.SetOperation operation ->
          (context.setting.windowing() == null ? apart() : this).setOperation(operation, outer);
      case QueryExpression.ToStream toStream -> apart().toStream(toStream, outer);
      case QueryExpression.Sampled sampled -> {
        Relation relation = apart().bind(sampled.query(), outer);
        yield relation.with(
            watched(
                new Sample(
                    relation.plan(), Amounts.size(sampled.every(), context.coercions), false)));
      }
      default -> with((QueryExpression.With) query, outer);
    };
  }

  /** For a query that gives its final results, whatever stands around it. */
  QueryBinder apart() {
    return new QueryBinder(context.within(Context.Setting.NONE));
  }

  /** A definition is bound where it is used. One that is never used is bound for its mistakes. */
  private Relation with(QueryExpression.With with, @Nullable Scope outer) {
    Types.checkUnique(with.definitions().stream().map(QueryExpression.NamedQuery::name).toList());
    Context inner = context;
    List<Context.With> definitions = new ArrayList<>();
    for (QueryExpression.NamedQuery definition : with.definitions()) {
      definitions.add(new Context.With(definition, inner, outer));
      inner = inner.with(definitions.getLast());
    }
    Relation relation = new QueryBinder(inner).bind(with.query(), outer);
    for (Context.With definition : definitions) {
      if (context.noteBinding(definition)) {
        named(definition);
      }
    }
    return relation;
  }

  static Relation named(Context.With with) {
    Relation relation =
        new QueryBinder(with.context()).apart().bind(with.query().query(), with.outer());
    return FromBinder.renamed(relation.sorted(), with.query().columns(), null);
  }

  private static QueryExpression.Select asSelect(QueryExpression query) {
    if (query instanceof QueryExpression.Select select) {
      return select;
    }
    Span span = query.span();
    From from = new From.Item(span, new From.Derived(query), null, null, null, List.of());
    List<QueryExpression.Item> all = List.of(new QueryExpression.Item(span, null, null));
    return new QueryExpression.Select(
        span, false, all, from, null, List.of(), null, List.of(), null);
  }

  private Relation toStream(QueryExpression.ToStream toStream, @Nullable Scope outer) {
    Relation relation = bind(toStream.query(), outer);
    StreamOperator operator = toStream.operator();
    List<Name> using = toStream.differenceUsing();
    if (operator == StreamOperator.RSTREAM || operator == StreamOperator.AT_END) {
      if (!using.isEmpty()) {
        throw new TextException(
            using.get(0).span(), "DIFFERENCE USING follows ISTREAM(...) or DSTREAM(...)");
      }
      Plan plan =
          operator == StreamOperator.AT_END ? Watch.removeAll(relation.plan()) : relation.plan();
      if (plan instanceof Watch watch && watch.input() instanceof Sample sample) {
        plan = new Sample(sample.input(), sample.every(), true);
      }
      return relation.with(watched(new ToStream(plan, operator, List.of())));
    }
    Scope scope = new Scope(relation.fields(), null);
    Set<Symbol> keys = new LinkedHashSet<>();
    for (Name name : using) {
      Field field = scope.own(null, name);
      if (field == null) {
        throw scope.noColumn(name);
      }
      keys.add(field.symbol());
    }
    Plan plan = Begin.of(relation.sorted().plan());
    if (!keys.isEmpty() && relation.order().isEmpty()) {
      plan = Arrival.inOrder(plan, relation.shown());
    }
    return new Relation(
        watched(new ToStream(plan, operator, List.copyOf(keys))), relation.fields());
  }

  /**
   * The watches below a stream operator end there, so a query that reads its rows needs another.
   */
  private static Plan watched(Plan stream) {
    return new Watch(stream, Extent.UNBOUNDED);
  }

  private Relation setOperation(QueryExpression.SetOperation operation, @Nullable Scope outer) {
    List<Relation> branches =
        operands(operation).stream().map(query -> bind(query, outer).sorted()).toList();
    List<Field> first = branches.get(0).fields();
    for (Relation branch : branches) {
      if (branch.fields().size() != first.size()) {
        throw new TextException(
            operation.span(),
            "one side of %s has %d columns, and another has %d"
                .formatted(operation.operator(), first.size(), branch.fields().size()));
      }
    }
    List<Map<Symbol, Expr>> assignments =
        branches.stream().<Map<Symbol, Expr>>map(branch -> new LinkedHashMap<>()).toList();
    List<Field> fields = new ArrayList<>();
    for (Field field : first) {
      List<Expr> written = branches.stream().map(branch -> column(branch, fields.size())).toList();
      List<Expr> values =
          ExpressionBinder.at(
              operation.span(),
              () ->
                  new Operators(context).unify("mix, in column `" + field.name() + "`,", written));
      Symbol symbol =
          context.symbols.create(
              field.name(), values.get(0).type(), values.stream().anyMatch(Expr::nullable));
      IntStream.range(0, branches.size())
          .forEach(i -> assignments.get(i).put(symbol, values.get(i)));
      fields.add(Field.of(field.name(), symbol));
    }
    List<Plan> plans =
        IntStream.range(0, branches.size())
            .<Plan>mapToObj(i -> new Project(branches.get(i).plan(), assignments.get(i)))
            .toList();
    if (operation.operator() != SetOperator.UNION) {
      return new Relation(
          new SetOperation(
              plans.get(0),
              plans.get(1),
              operation.operator() == SetOperator.INTERSECT,
              operation.all()),
          fields);
    }
    return new Relation(
        operation.all() ? new Union(plans) : new Distinct(new Union(plans)), fields);
  }

  /** A chain of one kind of UNION is one operator. */
  private static List<QueryExpression> operands(QueryExpression.SetOperation operation) {
    Deque<QueryExpression> operands = new ArrayDeque<>(List.of(operation.right()));
    QueryExpression left = operation.left();
    while (operation.operator() == SetOperator.UNION
        && left instanceof QueryExpression.SetOperation inner
        && inner.operator() == SetOperator.UNION
        && inner.all() == operation.all()) {
      operands.addFirst(inner.right());
      left = inner.left();
    }
    operands.addFirst(left);
    return List.copyOf(operands);
  }

  /** A literal stays one, so that it can take the type of the other side. */
  private static Expr column(Relation branch, int position) {
    Symbol symbol = branch.fields().get(position).symbol();
    return branch.plan() instanceof Project project
            && project.assignments().get(symbol) instanceof Expr.Constant literal
        ? Operators.loosened(literal)
        : symbol.ref();
  }
}
