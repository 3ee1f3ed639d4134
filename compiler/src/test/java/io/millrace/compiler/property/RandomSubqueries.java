package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Draws subqueries in expressions, most of them correlated. */
final class RandomSubqueries {
  private final RandomProgram program;

  private final boolean readsOnlyTables;

  /** Draws items under the reporting window of the outer query. */
  private final Optional<Supplier<From>> sameWindow;

  RandomSubqueries(RandomProgram program, Supplier<From> sameWindow) {
    this.program = program;
    this.sameWindow = Optional.of(sameWindow);
    readsOnlyTables = false;
  }

  RandomSubqueries(RandomProgram program, boolean readsOnlyTables) {
    sameWindow = Optional.empty();
    this.readsOnlyTables = readsOnlyTables;
    this.program = program;
  }

  /** One WHERE in so many has a subquery. */
  int rarity() {
    return program.has(Feature.MANY_SUBQUERIES) ? 1 : 5;
  }

  Sql condition(List<Term> outer, int depth) {
    Choices choices = program.choices;
    Sql test = choices.part("test", () -> test(outer, depth));
    return switch (choices.below(6)) {
      case 4 -> Sql.of("(%s OR %s)", test, program.expressions.of(Kind.TRUTH, outer, 0));
      case 5 -> Sql.of("(NOT %s)", test);
      default -> test;
    };
  }

  /** A scalar subquery, or a test as a column. */
  Term value(List<Term> outer, int depth) {
    Choices choices = program.choices;
    return choices.part(
        "value",
        () -> choices.oneIn(3) ? new Term(test(outer, depth), Kind.TRUTH) : scalar(outer, depth));
  }

  private Sql test(List<Term> outer, int depth) {
    Choices choices = program.choices;
    RandomExpressions expressions = program.expressions;
    int form = choices.below(4);
    if (form == 3) {
      Term scalar = scalar(outer, depth);
      return Sql.of(
          "(%s %s %s)",
          expressions.leaf(scalar.kind(), outer), expressions.comparison(), scalar.sql());
    }
    if (form == 1 && choices.oneIn(4)) {
      return rowIn(outer, depth);
    }
    Term rows = rows(outer, depth);
    Sql left = expressions.leaf(rows.kind(), outer);
    Sql query = rows.sql();
    return switch (form) {
      case 0 -> Sql.of("(%sEXISTS (%s))", choices.of("", "NOT "), query);
      case 1 -> Sql.of("(%s %sIN (%s))", left, choices.of("", "NOT "), query);
      default -> quantified(left, query);
    };
  }

  private Sql rowIn(List<Term> outer, int depth) {
    From from = source(outer, depth);
    List<Term> inner = program.choices.list(2, 2, () -> program.choices.of(from.scope()));
    List<Sql> left =
        inner.stream().map(term -> program.expressions.leaf(term.kind(), outer)).toList();
    return Sql.of(
        "((%s) %sIN (SELECT %s FROM %s))",
        Sql.join(", ", left),
        program.choices.of("", "NOT "),
        Sql.join(", ", Term.sql(inner)),
        from.sql());
  }

  /** A query with the one column {@code item}, and the kind of that column. */
  private Term rows(List<Term> outer, int depth) {
    Choices choices = program.choices;
    RandomExpressions expressions = program.expressions;
    From from = source(outer, depth);
    Term item = expressions.any(choices.oneIn(5) ? Term.concat(from.scope(), outer) : from.scope());
    Sql select =
        Sql.of(
            "SELECT %s%s AS item FROM %s",
            choices.oneIn(6) ? "DISTINCT " : "", item.sql(), from.sql());
    return switch (choices.below(7)) {
      case 4 ->
          new Term(
              Sql.of("%s ORDER BY item NULLS LAST LIMIT %s", select, choices.of(1, 2)),
              item.kind());
      case 5 -> {
        From other = source(outer, depth);
        yield new Term(
            Sql.of(
                "%s %s SELECT %s FROM %s",
                select,
                choices.of("UNION ALL", "UNION", "INTERSECT", "EXCEPT"),
                expressions.leaf(item.kind(), other.scope()),
                other.sql()),
            item.kind());
      }
      case 6 -> groups(from, outer);
      default -> new Term(select, item.kind());
    };
  }

  private Term groups(From from, List<Term> outer) {
    Choices choices = program.choices;
    Term call = program.expressions.aggregate(from.scope(), false);
    List<Term> keys = choices.list(0, 1, () -> choices.of(from.scope()));
    List<Sql> having =
        choices.list(
            0,
            1,
            () ->
                Sql.of(
                    "COUNT(*) %s %s",
                    program.expressions.comparison(),
                    program.expressions.leaf(Kind.INTEGER, outer)));
    return new Term(
        Sql.of(
            "SELECT %s AS item FROM %s%s%s",
            call.sql(),
            from.sql(),
            Sql.clause("GROUP BY", "", Term.sql(keys)),
            Sql.clause("HAVING", "", having)),
        call.kind());
  }

  /** SQLite has neither ANY nor ALL: one row can settle the answer, or else leave it unknown. */
  private Sql quantified(Sql left, Sql query) {
    boolean isAll = program.choices.oneIn(2);
    return Sql.spelled(
        "(%s %s %s (%s))",
        """
        CASE WHEN EXISTS (SELECT 1 FROM (%4$s) WHERE (%1$s %2$s item) IS %5$s) THEN %5$s
          WHEN EXISTS (SELECT 1 FROM (%4$s) WHERE (%1$s %2$s item) IS NULL) THEN NULL
          ELSE NOT %5$s END\
        """,
        left,
        program.expressions.comparison(),
        isAll ? "ALL" : "ANY",
        query,
        !isAll);
  }

  private Term scalar(List<Term> outer, int depth) {
    if (program.tries(Feature.RELATIONS, 4)) {
      From keyed =
          program.from.whole(
              readsOnlyTables ? Feed.LABELS : program.choices.of(Feed.RATES, Feed.LABELS));
      Term column = program.choices.of(keyed.scope());
      return new Term(
          Sql.of(
              "(SELECT %s FROM %s WHERE %s = %s)",
              column.sql(),
              keyed.sql(),
              keyed.scope().get(0).sql(),
              program.expressions.leaf(Kind.TEXT, outer)),
          column.kind());
    }
    From from = source(outer, depth);
    Term call =
        program.expressions.aggregate(from.scope(), program.has(Feature.SELECTIVE_AGGREGATES));
    return new Term(Sql.of("(SELECT %s FROM %s)", call.sql(), from.sql()), call.kind());
  }

  /** A subquery's FROM clause, with its WHERE. */
  private From source(List<Term> outer, int depth) {
    Choices choices = program.choices;
    From first = item(depth);
    From item = choices.optional(6, () -> join(first, outer, depth)).orElse(first);
    List<Sql> conditions = new ArrayList<>();
    if (choices.below(3) > 0) {
      conditions.add(program.from.link(outer, item.scope()));
    }
    if (depth > 0) {
      choices
          .optional(rarity(), () -> condition(Term.concat(item.scope(), outer), depth - 1))
          .ifPresent(conditions::add);
    }
    Sql sql = Sql.of("%s%s", item.sql(), Sql.clause("WHERE", " AND ", conditions));
    return new From(sql, item.scope(), false);
  }

  private From item(int depth) {
    if (sameWindow.isPresent()) {
      return sameWindow.get().get();
    }
    return readsOnlyTables || program.tries(Feature.RELATIONS, 8)
        ? program.from.table()
        : program.from.item(depth);
  }

  /** Its condition may read the outer row. */
  private From join(From left, List<Term> outer, int depth) {
    From right = item(depth);
    Sql sql =
        Sql.of(
            "%s %s %s ON %s",
            left.sql(),
            program.choices.of("JOIN", "LEFT JOIN"),
            right.sql(),
            program.from.link(Term.concat(left.scope(), outer), right.scope()));
    return new From(sql, Term.concat(left.scope(), right.scope()), true);
  }
}
