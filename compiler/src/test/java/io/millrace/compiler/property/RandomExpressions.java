package io.millrace.compiler.property;

import java.util.List;
import java.util.function.Supplier;

/** Draws expressions that SQLite evaluates as the standard does, unless they fail. */
final class RandomExpressions {
  private final Choices choices;

  private final boolean mayFail;

  RandomExpressions(Choices choices, boolean mayFail) {
    this.mayFail = mayFail;
    this.choices = choices;
  }

  /** An expression of the kind of some term in scope; mostly that term itself. */
  Term any(List<Term> scope) {
    return choices.part(
        "any",
        () -> {
          Term term = choices.of(scope);
          if (!choices.oneIn(4)) {
            return term;
          }
          Kind kind = choices.oneIn(6) ? Kind.TRUTH : term.kind();
          return new Term(of(kind, scope, 2), kind);
        });
  }

  Sql of(Kind kind, List<Term> scope, int depth) {
    return choices.part(
        kind.name(),
        () -> {
          if (kind == Kind.TRUTH) {
            return truth(scope, depth);
          }
          if (mayFail && kind == Kind.INTEGER && choices.oneIn(3)) {
            return Sql.of("(6 / %s)", leaf(kind, scope));
          }
          int form = depth == 0 ? 0 : choices.below(7);
          Supplier<Sql> same = () -> of(kind, scope, depth - 1);
          return switch (form) {
            case 0, 1 -> leaf(kind, scope);
            case 2 -> Sql.of("COALESCE(%s, %s)", same.get(), same.get());
            case 3 ->
                Sql.of(
                    choices.of("CASE WHEN %s THEN %s END", "CASE WHEN %s THEN %s ELSE %s END"),
                    of(Kind.TRUTH, scope, depth - 1),
                    same.get(),
                    same.get());
            default -> operation(kind, scope, depth - 1);
          };
        });
  }

  /** A term of that kind, or a literal if there is none. */
  Sql leaf(Kind kind, List<Term> scope) {
    List<Term> fitting = scope.stream().filter(term -> term.kind() == kind).toList();
    return fitting.isEmpty() ? literal(kind) : choices.of(fitting).sql();
  }

  Sql literal(Kind kind) {
    return Sql.of(
        switch (kind) {
          case INTEGER -> choices.of("1", "0", "2", "3", "(-1)");
          case REAL, RATIO -> choices.of("1e0", "0e0", "2.5e0", "(-0.25e0)");
          case TEXT -> choices.of("'a'", "'b'", "'ab'", "''");
          case TRUTH -> choices.of("TRUE", "FALSE");
        });
  }

  String comparison() {
    return choices.of("=", "<", ">", "<>", "<=", ">=");
  }

  private Sql operation(Kind kind, List<Term> scope, int depth) {
    Sql first = of(kind, scope, depth);
    Sql second = choices.oneIn(2) ? of(kind, scope, depth) : literal(kind);
    String format =
        switch (kind) {
          case INTEGER ->
              choices.of(
                  "(%s + %s)",
                  "(%s - %s)",
                  "(%s * 2)",
                  "(%s / NULLIF(%s, 0))",
                  "(%s %% 3)",
                  "ABS(%s)",
                  "(- %s)");
          case REAL -> choices.of("(%s + %s)", "(%s - %s)", "(%s * 3)", "(%s / 2)", "ABS(%s)");
          case RATIO -> choices.of("(%s + %s)", "(%s - %s)", "(%s / 3)");
          default -> choices.of("(%s || %s)", "NULLIF(%s, %s)", "UPPER(%s)");
        };
    return Sql.of(format, first, second);
  }

  private Sql truth(List<Term> scope, int depth) {
    Kind kind = choices.of(scope).kind();
    if (kind == Kind.TRUTH) {
      return leaf(kind, scope);
    }
    Sql value = of(kind, scope, Math.max(0, depth - 1));
    Sql drawn = of(kind, scope, Math.max(0, depth - 1));
    Sql other = drawn.equals(value) ? literal(kind) : drawn;
    Supplier<Sql> truth = () -> of(Kind.TRUTH, scope, depth - 1);
    String not = choices.of("", "NOT ");
    return switch (choices.below(depth == 0 ? 6 : 10)) {
      case 0, 1 -> Sql.of("(%s %s %s)", value, comparison(), literal(kind));
      case 2 -> Sql.of("(%s %s %s)", value, comparison(), other);
      case 3 -> Sql.of("(%s IS %sNULL)", value, choices.of("NOT ", "NOT ", ""));
      case 4 -> Sql.of("(%s %sIN (%s, %s))", value, not, literal(kind), other);
      case 5 ->
          kind == Kind.TEXT
              ? Sql.of("(%s %sLIKE '%s')", value, not, choices.of("a%", "_", "%b"))
              : Sql.of("(%s %sBETWEEN %s AND %s)", value, not, literal(kind), other);
      case 6 -> Sql.of("(NOT %s)", truth.get());
      default -> Sql.of("(%s %s %s)", truth.get(), choices.of("AND", "OR", "OR"), truth.get());
    };
  }

  /** A call of an aggregate, which may have DISTINCT and FILTER if it is selective. */
  Term aggregate(List<Term> scope, boolean selective) {
    Term argument = any(scope);
    String function =
        switch (argument.kind()) {
          case INTEGER, REAL -> choices.of("COUNT", "SUM", "MIN", "MAX", "AVG", "SUM");
          case TEXT, RATIO -> choices.of("COUNT", "MIN", "MAX");
          case TRUTH -> "COUNT";
        };
    Kind kind =
        switch (function) {
          case "COUNT" -> Kind.INTEGER;
          case "AVG" -> Kind.RATIO;
          default -> argument.kind();
        };
    String distinct = selective && choices.oneIn(4) ? "DISTINCT " : "";
    Sql call =
        function.equals("COUNT") && distinct.isEmpty() && !choices.oneIn(3)
            ? Sql.of("COUNT(*)")
            : Sql.of("%s(%s%s)", function, distinct, argument.sql());
    if (selective && choices.oneIn(4)) {
      call = Sql.of("%s FILTER (WHERE %s)", call, of(Kind.TRUTH, scope, 1));
    }
    return new Term(call, kind);
  }
}
