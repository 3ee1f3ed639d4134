package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.bind.OuterColumns.Keyed;
import io.millrace.compiler.bind.OuterColumns.Pulled;
import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.OuterRow;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Joins a subquery to its outer rows, so that it runs once for all of them.
 *
 * <p>Conditions on outer columns are pulled up into the join. An equality passes an aggregate by
 * becoming one of its keys. Where that fails, {@link OuterColumns} finds stand-ins for them.
 */
final class Decorrelation {
  private final Symbols symbols;
  private final Plan outer;
  private final Plan subquery;
  private final Span span;
  private final OuterColumns columns;

  Decorrelation(Symbols symbols, Plan outer, Plan subquery, Span span) {
    this.symbols = symbols;
    this.outer = outer;
    this.subquery = subquery;
    this.span = span;
    columns = new OuterColumns(symbols, outer, subquery);
  }

  /** The outer rows, each with whether a row of the subquery meets the condition. */
  Plan marked(Expr condition, Symbol mark) {
    Pulled rows = pull(subquery);
    return new Join(
        outer,
        rows.plan(),
        Kind.LEFT,
        List.of(),
        Form.and(List.of(Form.and(rows.conditions()), condition)),
        mark,
        mode(columns.isLookup));
  }

  /** The outer rows, each with the one row of a subquery that is an aggregate without keys. */
  Plan aggregated() {
    return withAggregates(outer, (Aggregate) subquery, Map.of(), columns.isLookup);
  }

  private Plan withAggregates(
      Plan left, Aggregate aggregate, Map<Symbol, Expr> standIns, boolean looksUp) {
    Pulled rows = columns.partitioned(pull(aggregate.input()));
    Aggregate groups = new Aggregate(rows.plan(), rows.reads(), aggregate.calls());
    Expr condition = Form.and(rows.conditions()).substitute(standIns);
    return Aggregates.withGroups(
        left, groups, Project.identity(rows.reads()), condition, mode(looksUp), symbols);
  }

  private static Join.Mode mode(boolean looksUp) {
    return looksUp ? Join.Plain.LOOKUP : Join.Plain.RELATIONS;
  }

  private Pulled pull(Plan plan) {
    if (!columns.isReadBy(plan)) {
      return new Pulled(plan, List.of());
    } else if (plan instanceof OuterRow) {
      Keyed domain = columns.domain();
      return domain.as(domain.plan());
    } else if (plan instanceof Filter filter) {
      return filtered(pull(filter.input()), filter.condition());
    } else if (plan instanceof Join join && (join.isOfRelations() || join.isLookup())) {
      return join(join);
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (plan instanceof Union || plan instanceof SetOperation) {
      return combined(plan);
    } else if (plan instanceof Distinct distinct) {
      Pulled rows = columns.partitioned(pull(distinct.input()));
      return new Pulled(
          new Distinct(Project.of(rows.plan(), Symbols.concat(plan.outputs(), rows.reads()))),
          rows.conditions());
    } else if (plan instanceof Ranking top) {
      Pulled rows = columns.partitioned(pull(top.input()));
      List<Symbol> partition = Symbols.concat(top.partition(), rows.reads());
      return new Pulled(
          new Ranking(
              rows.plan(),
              partition,
              top.order(),
              top.ties(),
              top.measure(),
              top.limit(),
              top.rank()),
          rows.conditions());
    } else if (plan instanceof Project
        || plan instanceof Unnest
        || plan instanceof Sort
        || plan instanceof Net
        || plan instanceof Numbering) {
      return rowByRow((Plan.Unary) plan);
    }
    throw new TextException(
        span,
        "a window, OVER or a stream operator cannot read the columns of an outer query; move the condition above it");
  }

  private Pulled filtered(Pulled rows, Expr condition) {
    List<Expr> pulled = new ArrayList<>(rows.conditions());
    List<Expr> kept = new ArrayList<>();
    for (Expr conjunct : Form.conjuncts(condition)) {
      boolean mayBeGuarded = conjunct.canFail() && !pulled.isEmpty();
      (columns.isReadBy(conjunct) || mayBeGuarded ? pulled : kept).add(conjunct);
    }
    return new Pulled(Filter.of(rows.plan(), kept), pulled);
  }

  private Pulled rowByRow(Plan.Unary plan) {
    Pulled rows = pull(plan.input());
    Plan own = plan;
    if (plan.expressions().stream().anyMatch(columns::isReadBy)) {
      Keyed keyed = columns.keyed(rows);
      rows = keyed.as(keyed.plan());
      own = plan.mapExpressions(expr -> expr.substitute(keyed.standIns()));
    }
    if (own instanceof Project project) {
      Map<Symbol, Expr> assignments = new LinkedHashMap<>(project.assignments());
      assignments.putAll(Project.identity(rows.reads()));
      return new Pulled(new Project(rows.plan(), assignments), rows.conditions());
    }
    return new Pulled(own.withInputs(List.of(rows.plan())), rows.conditions());
  }

  private Pulled aggregate(Aggregate aggregate) {
    if (aggregate.keys().isEmpty()) {
      Keyed domain = columns.domain();
      return domain.as(withAggregates(domain.plan(), aggregate, domain.standIns(), false));
    }
    Pulled rows = columns.partitioned(pull(aggregate.input()));
    return new Pulled(
        new Aggregate(
            rows.plan(), Symbols.concat(aggregate.keys(), rows.reads()), aggregate.calls()),
        rows.conditions());
  }

  private Pulled join(Join join) {
    if (join.kind() == Kind.RIGHT) {
      return join(join.mirrored());
    } else if (join.kind() == Kind.FULL) {
      throw new TextException(
          span,
          "a FULL JOIN cannot read the columns of an outer query; move the condition to WHERE");
    }
    Pulled left = pull(join.left());
    Pulled right = apart(pull(join.right()), left.plan());
    Expr condition = Form.and(List.of(Form.and(right.conditions()), join.condition()));
    if (join.isInner()) {
      return filtered(
          new Pulled(
              rejoin(join, left.plan(), right.plan(), Expr.Constant.TRUE), left.conditions()),
          condition);
    } else if (!columns.isReadBy(condition)) {
      return new Pulled(rejoin(join, left.plan(), right.plan(), condition), left.conditions());
    }
    Keyed keyed = columns.keyed(left);
    return keyed.as(
        rejoin(join, keyed.plan(), right.plan(), condition.substitute(keyed.standIns())));
  }

  /** A domain repeats the plan beside it, so both can have pulled up the same column. */
  private Pulled apart(Pulled rows, Plan other) {
    Map<Symbol, Expr> assignments = Project.identity(rows.plan().outputs());
    Map<Symbol, Expr> renamed = new LinkedHashMap<>();
    for (Symbol column : rows.reads()) {
      if (other.outputs().contains(column)) {
        Symbol copy = symbols.create(column.name(), column.ref());
        assignments.remove(column);
        assignments.put(copy, column.ref());
        renamed.put(column, copy.ref());
      }
    }
    return renamed.isEmpty()
        ? rows
        : new Pulled(
            new Project(rows.plan(), assignments),
            Form.conjuncts(Form.and(rows.conditions()).substitute(renamed)));
  }

  /** A stream that has met the domain is a stream no longer. */
  private Plan rejoin(Join join, Plan left, Plan right, Expr condition) {
    if (join.isLookup() && !Traits.isStatic(join.right()) && !Traits.grows(left)) {
      throw new TextException(
          span,
          "FOR SYSTEM_TIME cannot read the columns of an outer query here; move the condition to WHERE");
    }
    return new Join(
        left,
        right,
        join.kind(),
        List.of(),
        condition,
        join.mark(),
        mode(join.isLookup() && Traits.grows(left)));
  }

  /** The branches of a set operator need the same stand-ins. */
  private Pulled combined(Plan plan) {
    Map<Symbol, Symbol> shared = new LinkedHashMap<>();
    columns.read.forEach(
        column -> shared.put(column, symbols.create(column.name(), column.type(), true)));
    Plan result =
        plan.mapInputs(branch -> {
          Keyed keyed = columns.keyed(pull(branch));
          Map<Symbol, Expr> assignments = Project.identity(plan.outputs());
          shared.forEach((column, standIn) ->
              assignments.put(standIn, requireNonNull(keyed.standIns().get(column))));
          return new Project(keyed.plan(), assignments);
        });
    Map<Symbol, Expr> standIns = new LinkedHashMap<>();
    shared.forEach((column, standIn) -> standIns.put(column, standIn.ref()));
    return new Keyed(result, standIns).as(result);
  }
}
