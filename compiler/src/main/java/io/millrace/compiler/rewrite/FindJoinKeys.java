package io.millrace.compiler.rewrite;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the equalities between a join's sides its hash keys. */
record FindJoinKeys(Symbols symbols) implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (!(plan instanceof Join join) || !join.keys().isEmpty()) {
      return plan;
    }
    List<Expr> conjuncts = Form.conjuncts(join.condition());
    List<Expr> equalities =
        conjuncts.stream()
            .filter(conjunct -> sides(conjunct, join.left(), join.right()) != null)
            .toList();
    List<Expr> chosen = equalities.stream().filter(equality -> !equality.canFail()).toList();
    // The bounds of reporting windows, which are compared as SAME, tell no rows of one window
    // apart.
    if (chosen.stream().noneMatch(equality -> Form.is(equality, Form.Op.EQUAL))) {
      chosen =
          Stream.concat(
                  chosen.stream(),
                  equalities.stream().filter(equality -> Form.is(equality, Form.Op.EQUAL)).limit(1))
              .toList();
    }
    Map<Symbol, Expr> left = new LinkedHashMap<>();
    Map<Symbol, Expr> right = new LinkedHashMap<>();
    List<Join.Key> keys = new ArrayList<>();
    for (Expr equality : chosen) {
      List<Expr> sides = requireNonNull(sides(equality, join.left(), join.right()));
      List<Expr> before = conjuncts.subList(0, conjuncts.indexOf(equality));
      keys.add(
          new Join.Key(
              symbols.of(guarded(sides.get(0), before, join.left()), left),
              symbols.of(guarded(sides.get(1), before, join.right()), right),
              Form.is(equality, Form.Op.SAME)));
    }
    List<Expr> rest = new ArrayList<>(conjuncts);
    rest.removeAll(chosen);
    return keys.isEmpty()
        ? plan
        : Project.of(
            join.with(Project.extend(join.left(), left), Project.extend(join.right(), right))
                .with(keys, Form.and(rest)),
            join.outputs());
  }

  /** Of an equality between the two plans, the operand of each; otherwise null. */
  static @Nullable List<Expr> sides(Expr conjunct, Plan left, Plan right) {
    if ((Form.is(conjunct, Form.Op.EQUAL) || Form.is(conjunct, Form.Op.SAME))
        && !conjunct.isVolatile()) {
      for (int first = 0; first < 2; first++) {
        List<Expr> sides =
            List.of(conjunct.operands().get(first), conjunct.operands().get(1 - first));
        if (readsOnly(sides.get(0), left) && readsOnly(sides.get(1), right)) {
          return sides;
        }
      }
    }
    return null;
  }

  private static boolean readsOnly(Expr expr, Plan side) {
    Set<Symbol> read = expr.symbols();
    return !read.isEmpty() && side.outputs().containsAll(read);
  }

  /** A row whose key fails is reported and matches nothing, unless an earlier test rules it out. */
  private static Expr guarded(Expr key, List<Expr> before, Plan side) {
    if (!key.canFail()) {
      return key;
    }
    List<Expr> guards =
        before.stream()
            .filter(conjunct -> readsOnly(conjunct, side) && !conjunct.isVolatile())
            .toList();
    Expr value =
        guards.isEmpty()
            ? key
            : Form.cases(Form.and(guards), key, Expr.Constant.nullOf(key.type()));
    return new Form(Form.Op.REPORT, key.type(), List.of(value));
  }
}
