package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one join of a FROM clause. */
final class JoinBinder {
  private final Context context;
  private final @Nullable Scope outer;
  private final Reported reported;
  private final From.Join join;
  private final Kind kind;
  private final @Nullable Expression asOf;

  JoinBinder(Context context, @Nullable Scope outer, Reported reported, From.Join join) {
    this.context = context;
    this.outer = outer;
    this.reported = reported;
    this.join = join;
    kind = join.kind();
    asOf = join.right() instanceof From.Item item ? item.asOf() : null;
  }

  Relation bind(Relation first, Relation second) {
    boolean padsLeft = kind == Kind.RIGHT || kind == Kind.FULL;
    boolean padsRight = kind == Kind.LEFT || kind == Kind.FULL;
    Relation left = side(first, second, padsLeft, padsRight);
    Relation right = side(second, first, padsRight, padsLeft);
    List<Symbol> leftKey = Reported.key(left);
    List<Symbol> rightKey = Reported.key(right);
    if (leftKey.isEmpty() || rightKey.isEmpty()) {
      return pairs(left, right, Expr.Constant.TRUE);
    }
    return reported.merged(
        pairs(left, right, Reported.sameWindow(leftKey, rightKey)), kind, leftKey, rightKey);
  }

  private Relation side(Relation own, Relation other, boolean isPadded, boolean isKept) {
    Relation side =
        isKept && Reported.key(own).isEmpty() && !Reported.key(other).isEmpty()
            ? reported.repeated(own)
            : own;
    return isPadded ? side.nullable(context.symbols) : side;
  }

  private Relation pairs(Relation left, Relation right, Expr implied) {
    List<Field> fields = Stream.concat(left.fields().stream(), right.fields().stream()).toList();
    ExpressionBinder binder =
        new ExpressionBinder(
            context, new Scope(fields, outer), ExpressionBinder.Clause.plain("ON"));
    if (asOf != null) {
      if (asOf instanceof Expression.Call call && call.name().text().equals("element_at")) {
        throw new TextException(
            asOf.span(),
            "[...] after the time of FOR SYSTEM_TIME is read as a subscript; a relation needs no window, and that of a stream follows its alias, as in AS OF t.ts r [NOW]");
      }
      checkLookup(left.plan(), right.plan(), binder.value(asOf), asOf.span());
    }
    if (!join.using().isEmpty()) {
      return using(left, right, implied);
    } else if (join.on() == null || (kind == Kind.INNER && join.within() == null)) {
      Plan pairs = plan(left.plan(), right.plan(), implied);
      return new Relation(join.on() == null ? pairs : binder.filter(pairs, join.on()), fields);
    }
    Expr condition = Form.and(List.of(implied, binder.condition(join.on())));
    List<Plan> sides = new ArrayList<>(List.of(left.plan(), right.plan()));
    for (Step step : binder.steps) {
      int side = reads(step, sides.get(1)) ? 1 : 0;
      if (side == 1 && reads(step, sides.get(0))) {
        throw new TextException(
            step.span(), "in the ON of an outer join, a subquery can read one side only");
      }
      sides.set(side, step.attach(sides.get(side)));
      if (asOf != null && !Traits.grows(sides.get(0))) {
        throw new TextException(
            step.span(),
            "in the ON of a lookup, a subquery on the stream's row can read only tables");
      }
    }
    Relation joined = new Relation(plan(sides.get(0), sides.get(1), condition), fields);
    return joined.with(Project.of(joined.plan(), joined.symbols()));
  }

  private Plan plan(Plan left, Plan right, Expr condition) {
    From.Within within = join.within();
    if (within == null) {
      return asOf == null
          ? Join.of(left, right, kind, condition)
          : new Join(left, right, kind, List.of(), condition, null, Join.Plain.LOOKUP);
    } else if (!Traits.grows(left) || !Traits.grows(right)) {
      throw new TextException(within.reach().span(), "WITHIN joins two streams with no windows");
    }
    Expr reach = Amounts.duration(within.reach(), within.inclusive() ? 0 : 1, context.coercions);
    Join pairs =
        new Join(
            left,
            right,
            kind,
            List.of(),
            condition,
            null,
            new Join.Within(reach, within.inclusive(), within.after()));
    // A row with no partner comes out when no row enters.
    return kind == Kind.INNER ? pairs : new Watch(pairs.mapInputs(Windows::feed), Extent.UNBOUNDED);
  }

  private static boolean reads(Step step, Plan side) {
    return step.operands().stream()
        .anyMatch(operand -> !Collections.disjoint(operand.symbols(), side.outputs()));
  }

  private void checkLookup(Plan left, Plan right, Expr time, Span span) {
    if (kind == Kind.RIGHT || kind == Kind.FULL || !Traits.grows(left)) {
      throw new TextException(
          span,
          "FOR SYSTEM_TIME needs a stream with no window on the left of a JOIN or a LEFT JOIN");
    } else if (Traits.grows(right)) {
      throw new TextException(
          span,
          "FOR SYSTEM_TIME reads a relation; give this stream a window, such as [PARTITION BY key ROWS 1]");
    } else if (!Windows.isTime(left, time)) {
      throw new TextException(
          span,
          "a relation is read as it stands at the row's own time; name the stream's time column, or ELEMENT_TIME");
    }
  }

  /** Each column of USING comes once, and first. */
  private Relation using(Relation left, Relation right, Expr implied) {
    Types.checkUnique(join.using());
    Operators operators = new Operators(context);
    List<Field> fields = new ArrayList<>();
    List<Field> others = new ArrayList<>(left.fields());
    others.addAll(right.fields());
    List<Expr> equalities = new ArrayList<>(List.of(implied));
    Map<Symbol, Expr> merged = new LinkedHashMap<>();
    for (Name name : join.using()) {
      List<Expr> pair = new ArrayList<>();
      for (Relation side : List.of(left, right)) {
        Scope scope = new Scope(side.fields(), null);
        Field field = scope.own(null, name);
        if (field == null) {
          throw scope.noColumn(name);
        }
        pair.add(field.value());
        if (field.reach() != Field.Reach.WINDOW) {
          others.set(
              others.indexOf(field),
              new Field(field.source(), field.name(), field.symbol(), Field.Reach.BY_SOURCE, null));
        }
      }
      List<Expr> values = ExpressionBinder.at(name.span(), () -> operators.unify("compare", pair));
      equalities.add(new Form(Form.Op.EQUAL, Type.BOOLEAN, values));
      Expr value =
          kind == Kind.FULL
              ? new Form(Form.Op.COALESCE, values.get(0).type(), values)
              : values.get(kind == Kind.RIGHT ? 1 : 0);
      fields.add(Field.of(name.text(), context.symbols.of(value, merged)));
    }
    fields.addAll(others);
    return new Relation(
        Project.extend(plan(left.plan(), right.plan(), Form.and(equalities)), merged), fields);
  }
}
