package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.OuterRow;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins a subquery to its outer rows, so that it runs once for all of them.
 *
 * <p>Conditions on outer columns are pulled up into the join. An equality passes an aggregate by
 * becoming one of its keys. Where that fails, the subquery is first joined with the <i>domain</i>,
 * the distinct values of those outer columns, which then stand in for them (Neumann and Kemper,
 * "Unnesting Arbitrary Queries", 2015).
 */
final class Decorrelation {
  /** For one outer row, the subquery is the rows of the plan that meet the conditions. */
  private record Pulled(Plan plan, List<Expr> conditions) {
    /** The columns of the plan that the conditions read. */
    List<Symbol> reads() {
      Set<Symbol> read = Form.and(conditions).symbols();
      return plan.outputs().stream().filter(read::contains).toList();
    }
  }

  /** A plan that has a column to stand in for each outer column. */
  private record Keyed(Plan plan, Map<Symbol, Expr> standIns) {
    Pulled as(Plan result) {
      List<Expr> conditions = new ArrayList<>();
      standIns.forEach(
          (column, standIn) -> conditions.add(Form.test(Form.Op.SAME, column.ref(), standIn)));
      return new Pulled(result, conditions);
    }
  }

  private final Symbols symbols;
  private final Plan outer;
  private final Plan subquery;
  private final Span span;
  private final List<Symbol> correlated;
  private final boolean isLookup;

  Decorrelation(Symbols symbols, Plan outer, Plan subquery, Span span) {
    this.symbols = symbols;
    this.outer = outer;
    this.subquery = subquery;
    this.span = span;
    correlated = outer.outputs().stream().filter(Traits.freeSymbols(subquery)::contains).toList();
    isLookup = Traits.grows(outer) && Traits.isStatic(subquery);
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
        mode(isLookup));
  }

  /** The outer rows, each with the one row of a subquery that is an aggregate without keys. */
  Plan aggregated() {
    return withAggregates(outer, (Aggregate) subquery, Map.of(), isLookup);
  }

  private Plan withAggregates(
      Plan left, Aggregate aggregate, Map<Symbol, Expr> standIns, boolean looksUp) {
    Pulled rows = partitioned(pull(aggregate.input()));
    Aggregate groups = new Aggregate(rows.plan(), rows.reads(), aggregate.calls());
    Expr condition = Form.and(rows.conditions()).substitute(standIns);
    return Aggregates.withGroups(
        left, groups, Project.identity(rows.reads()), condition, mode(looksUp), symbols);
  }

  private static Join.Mode mode(boolean looksUp) {
    return looksUp ? Join.Plain.LOOKUP : Join.Plain.RELATIONS;
  }

  private boolean isCorrelated(Expr expr) {
    return !Collections.disjoint(expr.symbols(), correlated);
  }

  private boolean isCorrelated(Plan plan) {
    return plan.all().stream()
        .anyMatch(
            part ->
                part instanceof OuterRow
                    || part.expressions().stream().anyMatch(this::isCorrelated));
  }

  private Pulled pull(Plan plan) {
    if (!isCorrelated(plan)) {
      return new Pulled(plan, List.of());
    } else if (plan instanceof OuterRow) {
      Keyed domain = domain();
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
      Pulled rows = partitioned(pull(distinct.input()));
      return new Pulled(
          new Distinct(Project.of(rows.plan(), Symbols.concat(plan.outputs(), rows.reads()))),
          rows.conditions());
    } else if (plan instanceof Ranking top) {
      Pulled rows = partitioned(pull(top.input()));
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
      (isCorrelated(conjunct) || mayBeGuarded ? pulled : kept).add(conjunct);
    }
    return new Pulled(Filter.of(rows.plan(), kept), pulled);
  }

  private Pulled rowByRow(Plan.Unary plan) {
    Pulled rows = pull(plan.input());
    Plan own = plan;
    if (plan.expressions().stream().anyMatch(this::isCorrelated)) {
      Keyed keyed = keyed(rows);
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
      Keyed domain = domain();
      return domain.as(withAggregates(domain.plan(), aggregate, domain.standIns(), false));
    }
    Pulled rows = partitioned(pull(aggregate.input()));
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
    } else if (!isCorrelated(condition)) {
      return new Pulled(rejoin(join, left.plan(), right.plan(), condition), left.conditions());
    }
    Keyed keyed = keyed(left);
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
    correlated.forEach(
        column -> shared.put(column, symbols.create(column.name(), column.type(), true)));
    Plan result =
        plan.mapInputs(
            branch -> {
              Keyed keyed = keyed(pull(branch));
              Map<Symbol, Expr> assignments = Project.identity(plan.outputs());
              shared.forEach(
                  (column, standIn) ->
                      assignments.put(standIn, requireNonNull(keyed.standIns().get(column))));
              return new Project(keyed.plan(), assignments);
            });
    Map<Symbol, Expr> standIns = new LinkedHashMap<>();
    shared.forEach((column, standIn) -> standIns.put(column, standIn.ref()));
    return new Keyed(result, standIns).as(result);
  }

  /** Makes each condition that reads the plan an equality with one of its columns. */
  private Pulled partitioned(Pulled rows) {
    List<Symbol> own = rows.plan().outputs();
    Columns columns = new Columns(symbols, own);
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : rows.conditions()) {
      int side = innerSide(condition, own);
      if (side >= 0) {
        List<Expr> operands = new ArrayList<>(condition.operands());
        operands.set(side, columns.of(operands.get(side)).ref());
        conditions.add(condition.withOperands(operands));
      } else if (Collections.disjoint(condition.symbols(), own)) {
        conditions.add(condition);
      } else {
        Keyed keyed = keyed(rows);
        return keyed.as(keyed.plan());
      }
    }
    return new Pulled(columns.addTo(rows.plan()), conditions);
  }

  /** Of an equality between the plan and the outer row, the operand of the plan; otherwise -1. */
  private int innerSide(Expr condition, List<Symbol> own) {
    if (Form.is(condition, Form.Op.EQUAL) || Form.is(condition, Form.Op.SAME)) {
      for (int side = 0; side < 2; side++) {
        if (!isCorrelated(condition.operands().get(side))
            && Collections.disjoint(condition.operands().get(1 - side).symbols(), own)) {
          return side;
        }
      }
    }
    return -1;
  }

  /** A column that equals an outer one can stand in for it, which saves the domain. */
  private Keyed keyed(Pulled rows) {
    List<Symbol> own = rows.plan().outputs();
    Map<Symbol, Expr> equal = new LinkedHashMap<>();
    for (Expr condition : rows.conditions()) {
      int side = innerSide(condition, own);
      if (side >= 0
          && condition.operands().get(side) instanceof Expr.Ref inner
          && own.contains(inner.symbol())
          && condition.operands().get(1 - side) instanceof Expr.Ref column) {
        equal.putIfAbsent(column.symbol(), inner);
      }
    }
    if (equal.keySet().equals(Set.copyOf(correlated))) {
      return new Keyed(
          Filter.of(rows.plan(), Form.conjuncts(Form.and(rows.conditions()).substitute(equal))),
          equal);
    }
    Keyed domain = domain();
    Expr condition = Form.and(rows.conditions()).substitute(domain.standIns());
    return new Keyed(
        new Join(
            domain.plan(),
            rows.plan(),
            Kind.INNER,
            List.of(),
            condition,
            null,
            Join.Plain.RELATIONS),
        domain.standIns());
  }

  /** A lookup needs only the values of the present instant. */
  private Keyed domain() {
    Map<Symbol, Expr> standIns = new LinkedHashMap<>();
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    for (Symbol column : correlated) {
      Symbol standIn = symbols.create(column.name(), column.ref());
      standIns.put(column, standIn.ref());
      assignments.put(standIn, column.ref());
    }
    Plan values = new Project(Watch.removeAll(outer), assignments);
    return new Keyed(
        new Distinct(isLookup ? new RangeWindow(Windows.feed(values), Extent.NOW) : values),
        standIns);
  }
}
