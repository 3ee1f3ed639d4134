package io.millrace.compiler.property;

import java.util.List;
import java.util.function.Supplier;

/** Draws FROM clauses. */
final class RandomFrom {
  private final RandomProgram program;

  RandomFrom(RandomProgram program) {
    this.program = program;
  }

  /** The item, joined with up to two more. */
  From joins(From first, int depth) {
    Choices choices = program.choices;
    From from = first;
    for (int i = 0; i < 2; i++) {
      From left = from;
      boolean isLast = i == 1;
      int oneIn = isLast ? 8 : 4;
      from =
          choices.part(
              "join", () -> program.tries(Feature.JOINS, oneIn) ? join(left, depth, isLast) : left);
    }
    return from;
  }

  /** SQLite gives a comma the precedence of a JOIN, so a comma comes only last. */
  private From join(From left, int depth, boolean isLast) {
    Choices choices = program.choices;
    if (program.tries(Feature.RELATIONS, 5)) {
      return on(left, choices.of(" JOIN", " LEFT JOIN"), table());
    }
    From right = item(depth);
    String kind =
        choices.of(
            " JOIN",
            " LEFT JOIN",
            " RIGHT JOIN",
            " FULL JOIN",
            " JOIN",
            isLast ? "," : " CROSS JOIN");
    if (kind.endsWith("JOIN")
        && !kind.contains("CROSS")
        && hasKey(left)
        && hasKey(right)
        && choices.oneIn(4)) {
      Sql sql = Sql.of("%s%s %s USING (k)", left.sql(), kind, right.sql());
      return new From(sql, Term.concat(left.scope(), right.scope()), true);
    }
    return on(left, kind, right);
  }

  private static boolean hasKey(From from) {
    return !from.isJoin() && Term.names(from.scope()).contains(from.alias() + ".k");
  }

  From on(From left, String kind, From right) {
    Sql condition =
        kind.equals(",") || kind.contains("CROSS")
            ? Sql.NOTHING
            : Sql.of(" ON %s", link(left.scope(), right.scope()));
    Sql sql = Sql.of("%s%s %s%s", left.sql(), kind, right.sql(), condition);
    return new From(sql, Term.concat(left.scope(), right.scope()), true);
  }

  /** A condition between two scopes, mostly equalities. */
  Sql link(List<Term> left, List<Term> right) {
    Choices choices = program.choices;
    RandomExpressions expressions = program.expressions;
    return Sql.join(
        " AND ",
        choices.list(
            1,
            2,
            () -> {
              if (choices.oneIn(4)) {
                return expressions.of(Kind.TRUTH, Term.concat(left, right), 1);
              }
              Term term = expressions.any(right);
              String comparison = choices.oneIn(4) ? expressions.comparison() : "=";
              return Sql.of(
                  "%s %s %s", expressions.leaf(term.kind(), left), comparison, term.sql());
            }));
  }

  /** The clause with each row repeated for the elements of an array, now and then. */
  From unnest(From from) {
    Choices choices = program.choices;
    if (!program.tries(Feature.UNNEST, 10)) {
      return from;
    }
    Kind kind = choices.of(Kind.INTEGER, Kind.TEXT);
    Supplier<Sql> array =
        () ->
            Sql.spelled(
                "ARRAY[%s]",
                "json_array(%s)",
                Sql.join(
                    ", ", choices.list(1, 3, () -> program.expressions.leaf(kind, from.scope()))));
    Sql arrays =
        choices.oneIn(2)
            ? Sql.of(
                "CASE WHEN %s THEN %s END",
                program.expressions.of(Kind.TRUTH, from.scope(), 0), array.get())
            : array.get();
    String alias = program.name("t");
    Term element = new Term(Sql.spelled(alias + ".element", alias + ".value"), kind);
    Term place = new Term(Sql.spelled(alias + ".place", "(" + alias + ".key + 1)"), Kind.INTEGER);
    List<Term> scope = Term.concat(from.scope(), List.of(element, place));
    boolean keepsEmpty = choices.oneIn(3);
    Sql sql =
        Sql.spelled(
            "%s %s JOIN UNNEST(%s) WITH ORDINALITY AS %s(element, place)%s",
            "%s %s JOIN json_each(%s) AS %s%s",
            from.sql(),
            keepsEmpty ? "LEFT" : "CROSS",
            arrays,
            alias,
            keepsEmpty
                ? Sql.of(" ON %s", program.expressions.of(Kind.TRUTH, scope, 0))
                : Sql.NOTHING);
    return new From(sql, scope, from.isJoin());
  }

  /** An item that changes over time. */
  From item(int depth) {
    Choices choices = program.choices;
    return choices.part(
        "item",
        () -> {
          if (program.tries(Feature.EVENT_TIME, 3)) {
            Source source = program.lifetimes.stream(depth);
            return choices.oneIn(4)
                ? windowed(source)
                : program.lifetimes.windowed(source, source.name(), depth);
          }
          if (depth > 0 && choices.oneIn(3)) {
            return program.tries(Feature.NESTING, 2)
                ? nested(depth - 1)
                : windowed(program.drawView(depth - 1));
          }
          return windowed(
              program.tries(Feature.RELATIONS, 5) ? choices.of(Feed.RATES, Feed.MARKS) : stream());
        });
  }

  Feed stream() {
    boolean hasTwo = program.has(Feature.JOINS) || program.has(Feature.SET_OPERATORS);
    return hasTwo ? program.choices.of(Feed.S, Feed.U) : Feed.S;
  }

  /** A table has no instant of its own, so it stands only where another item gives the time. */
  From table() {
    return whole(program.choices.of(Feed.LABELS, Feed.TAGS));
  }

  From whole(Source source) {
    return read(source, Window.UNBOUNDED, source.name());
  }

  From read(Source source, Holding window, String cql) {
    return From.item(program.read(source, window).item(cql), program.name("t"), source.columns());
  }

  From windowed(Source source) {
    return source.shape().isStream() && program.choices.below(8) > 0
        ? windowed(source, source.name())
        : whole(source);
  }

  private From windowed(Source source, String cql) {
    Choices choices = program.choices;
    boolean ordered = source.shape() != Source.Shape.UNORDERED;
    Window window =
        choices.part("window", () -> Window.draw(choices, source.columns().size(), ordered));
    return read(source, window, cql + " " + window.text(Term.names(source.columns())));
  }

  private From nested(int depth) {
    if (program.choices.oneIn(3)) {
      Definition inner = program.definition(depth);
      String text = "(" + inner.body().cql() + ")";
      if (inner.body().cql().startsWith(inner.operator().name()) && program.choices.oneIn(3)) {
        return read(inner, Window.UNBOUNDED, text);
      }
      return inner.shape().isStream()
          ? windowed(inner, text)
          : inner.every() > 0
              ? read(inner, Window.UNBOUNDED, text)
              : From.item(Sql.of("(%s)", inner.body()), program.name("t"), inner.columns());
    }
    Relation inner = program.relations.draw(depth);
    return From.item(Sql.of("(%s)", inner.sql()), program.name("t"), inner.columns());
  }
}
