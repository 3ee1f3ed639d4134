package io.millrace.compiler.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Draws queries with no stream operator. */
final class RandomRelations {
  private static final Pattern AGGREGATE = Pattern.compile("(COUNT|SUM|AVG|MIN|MAX)\\(");

  private final RandomProgram program;

  RandomRelations(RandomProgram program) {
    this.program = program;
  }

  Relation draw(int depth) {
    Choices choices = program.choices;
    return choices.part(
        "relation",
        () -> {
          boolean combines = depth > 0 && program.tries(Feature.SET_OPERATORS, 7);
          boolean shares = depth > 0 && program.tries(Feature.NESTING, 10);
          if (combines || shares) {
            return combines ? setOperation(depth - 1) : with(depth - 1);
          }
          if (choices.oneIn(15)) {
            return choices.part("ends", () -> ends(program.from.windowed(program.from.stream())));
          }
          Relation select = select(program.from.item(depth), depth, List.of());
          return program.tries(Feature.RANKING, 7) ? top(select) : select;
        });
  }

  /** A SELECT over a join with [NOW], which under RSTREAM is often a lookup. */
  Relation fromNow(int depth) {
    RandomFrom from = program.from;
    Feed stream = from.stream();
    From now = from.read(stream, Window.NOW, stream.name() + " [NOW]");
    return select(
        from.on(now, program.choices.of(" JOIN", " LEFT JOIN"), from.item(depth)),
        depth,
        List.of());
  }

  /** A SELECT that starts from an item. If kinds are given, its columns have those. */
  private Relation select(From first, int depth, List<Kind> kinds) {
    Choices choices = program.choices;
    From from = choices.part("unnest", () -> program.from.unnest(program.from.joins(first, depth)));
    return select(from, List.of(), List.of(), depth, kinds);
  }

  /**
   * Takes a whole FROM clause, and conditions that the WHERE must have.
   *
   * @param constants what can be named without being grouped by
   */
  Relation select(
      From from, List<Sql> conditions, List<Term> constants, int depth, List<Kind> kinds) {
    Choices choices = program.choices;
    Sql source = Sql.of(" FROM %s%s", from.sql(), where(from.scope(), conditions, depth));
    if (choices.oneIn(2)) {
      return choices.part(
          "aggregation", () -> aggregation(source, from.scope(), constants, kinds, depth));
    }
    List<Term> outputs = new ArrayList<>(outputs(Term.concat(from.scope(), constants), kinds));
    if (kinds.isEmpty() && depth > 0 && program.tries(Feature.SUBQUERIES, 8)) {
      outputs.add(program.subqueries.value(from.scope(), depth - 1));
    }
    if (kinds.isEmpty() && program.tries(Feature.RANKING, 7)) {
      return ranked(outputs, source, from.scope());
    }
    boolean distinct = choices.oneIn(5);
    return project(distinct, outputs, source, from.isJoin() && !distinct);
  }

  private Sql where(List<Term> scope, List<Sql> given, int depth) {
    Choices choices = program.choices;
    List<Sql> conditions = new ArrayList<>(given);
    choices
        .optional(3, () -> program.expressions.of(Kind.TRUTH, scope, 2))
        .ifPresent(conditions::add);
    if (depth > 0 && program.has(Feature.SUBQUERIES)) {
      choices
          .optional(
              program.subqueries.rarity(), () -> program.subqueries.condition(scope, depth - 1))
          .ifPresent(conditions::add);
    }
    return Sql.clause("WHERE", " AND ", conditions);
  }

  List<Term> outputs(List<Term> scope, List<Kind> kinds) {
    return kinds.isEmpty()
        ? program.choices.list(1, 3, () -> program.expressions.any(scope))
        : kinds.stream()
            .map(kind -> new Term(program.expressions.of(kind, scope, 1), kind))
            .toList();
  }

  private Relation aggregation(
      Sql source, List<Term> scope, List<Term> constants, List<Kind> kinds, int depth) {
    Choices choices = program.choices;
    List<Term> keys = choices.list(0, 2, () -> key(scope)).stream().distinct().toList();
    boolean selective = program.has(Feature.SELECTIVE_AGGREGATES);
    List<Term> calls = choices.list(1, 4, () -> program.expressions.aggregate(scope, selective));
    List<Term> results = Term.concat(Term.concat(keys, calls), constants);
    List<Term> outputs = kinds.isEmpty() && !choices.oneIn(3) ? results : outputs(results, kinds);
    List<Sql> having = new ArrayList<>();
    choices
        .optional(4, () -> program.expressions.of(Kind.TRUTH, results, 1))
        .ifPresent(having::add);
    if (keys.isEmpty()) {
      return global(outputs, source, having);
    }
    if (depth > 0 && scope.containsAll(keys) && program.has(Feature.SUBQUERIES)) {
      choices
          .optional(8, () -> program.subqueries.condition(keys, depth - 1))
          .ifPresent(having::add);
    }
    Sql rest =
        Sql.of(
            "%s%s%s",
            source,
            Sql.clause("GROUP BY", ", ", Term.sql(keys)),
            Sql.clause("HAVING", " AND ", having));
    boolean distinct = choices.oneIn(10);
    return project(distinct, outputs, rest, !distinct);
  }

  /** FIRST or LAST. For the database, each value is written after its row's position. */
  Relation ends(From from) {
    Choices choices = program.choices;
    Term value = choices.of(from.scope());
    boolean isLast = choices.oneIn(2);
    Sql call =
        Sql.spelled(
            "%s(%s)",
            "(substr(%3$s(format('%%06d', %4$s.position) || json_quote(%2$s)), 7) ->> '$')",
            isLast ? "LAST" : "FIRST",
            value.sql(),
            isLast ? "MAX" : "MIN",
            from.alias());
    List<Term> keys = choices.list(0, 1, () -> choices.of(from.scope()));
    Sql rest =
        Sql.of(
            " FROM %s%s%s",
            from.sql(),
            where(from.scope(), List.of(), 0),
            Sql.clause("GROUP BY", "", Term.sql(keys)));
    return project(false, Term.concat(keys, List.of(new Term(call, value.kind()))), rest, true);
  }

  private Term key(List<Term> scope) {
    Term column = program.choices.of(scope);
    return column.kind() == Kind.INTEGER && program.choices.oneIn(5)
        ? new Term(Sql.of("(%s %% 2)", column.sql()), Kind.INTEGER)
        : column;
  }

  private Relation global(List<Term> outputs, Sql source, List<Sql> having) {
    // Outputs may all be literals, and then only a HAVING makes the query an aggregate.
    boolean isPlain = outputs.stream().noneMatch(o -> AGGREGATE.matcher(o.sql().cql()).find());
    Sql clause =
        Sql.clause("HAVING", "", isPlain && having.isEmpty() ? List.of(Sql.of("TRUE")) : having);
    Relation relation = project(false, outputs, Sql.of("%s%s", source, clause), true);
    Sql sql =
        Sql.spelled(
            "%s",
            "SELECT %2$s FROM (SELECT COUNT(*), %3$s)",
            relation.sql(),
            names(relation),
            relation.sql().plain().substring("SELECT ".length()));
    return new Relation(sql, relation.columns(), true);
  }

  /** Names the outputs, and puts them before the rest of a SELECT. */
  Relation project(boolean distinct, List<Term> outputs, Sql rest, boolean isSorted) {
    List<Term> columns = new ArrayList<>();
    List<Sql> items = new ArrayList<>();
    for (Term output : outputs) {
      String name = program.name("c");
      columns.add(Term.named(name, output.kind()));
      items.add(Sql.of("%s AS %s", output.sql(), name));
    }
    Sql sql = Sql.of("SELECT %s%s%s", distinct ? "DISTINCT " : "", Sql.join(", ", items), rest);
    return new Relation(sql, columns, isSorted);
  }

  private Relation with(int depth) {
    Relation inner = draw(depth);
    String name = program.name("w");
    Supplier<From> item =
        () ->
            From.item(
                new Sql(name, name, inner.sql().readings()), program.name("t"), inner.columns());
    From from = item.get();
    if (program.tries(Feature.JOINS, 2)) {
      from = program.from.on(from, program.choices.of(" JOIN", " LEFT JOIN"), item.get());
    }
    Relation outer = select(from, depth, List.of());
    Sql sql = Sql.of("WITH %s AS (%s) %s", name, inner.sql(), outer.sql());
    return new Relation(sql, outer.columns(), outer.isSorted());
  }

  private Relation setOperation(int depth) {
    Relation left = draw(depth);
    List<Kind> kinds = left.columns().stream().map(Term::kind).toList();
    Relation right =
        program.choices.part("right", () -> select(program.from.item(depth), depth, kinds));
    String operator = program.choices.of("UNION", "INTERSECT", "EXCEPT");
    String all = program.choices.of(" ALL", "");
    String plain = "SELECT * FROM (%1$s) %3$s%4$s SELECT * FROM (%2$s)";
    if (!all.isEmpty() && !operator.equals("UNION")) {
      // SQLite lacks these two. Numbering the copies of each row makes a bag into a set.
      plain =
          """
          SELECT %5$s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %5$s) FROM (%1$s)
          %3$s SELECT *, ROW_NUMBER() OVER (PARTITION BY %6$s) FROM (%2$s))\
          """;
    }
    Sql sql =
        Sql.spelled(
            "(%s) %3$s%4$s (%2$s)",
            plain, left.sql(), right.sql(), operator, all, names(left), names(right));
    return new Relation(sql, left.columns(), false);
  }

  Relation top(Relation select) {
    Choices choices = program.choices;
    List<Term> columns = select.columns();
    Sql partition = partition(columns);
    Sql order = order(columns);
    boolean ties = choices.oneIn(3);
    String rest =
        Term.names(columns).stream().map(c -> ", " + c + " NULLS LAST").collect(joining());
    Sql sql =
        Sql.spelled(
            "%s%s ORDER BY %s LIMIT %s" + (ties ? " WITH TIES" : ""),
            "SELECT %5$s FROM (SELECT *, %6$s OVER (%2$s ORDER BY %3$s%7$s) AS place FROM (%1$s))"
                + " WHERE place <= %4$s",
            select.sql(),
            partition,
            order,
            choices.of(1, 2, 3, 5),
            names(select),
            ties ? "RANK()" : "ROW_NUMBER()",
            ties ? "" : rest);
    return new Relation(sql, columns, false);
  }

  /** For the database, ROW_NUMBER orders by every column too, so that only equal rows tie. */
  private Relation ranked(List<Term> outputs, Sql source, List<Term> scope) {
    Choices choices = program.choices;
    String function = choices.of("RANK", "DENSE_RANK", "ROW_NUMBER");
    List<Sql> order = new ArrayList<>(List.of(order(scope)));
    if (function.equals("ROW_NUMBER") && !program.has(Feature.TIES)) {
      scope.forEach(column -> order.add(Sql.of("%s NULLS LAST", column.sql())));
    }
    Sql rank =
        Sql.of("%s() OVER (%s ORDER BY %s)", function, partition(scope), Sql.join(", ", order));
    Relation all =
        project(false, Term.concat(outputs, List.of(new Term(rank, Kind.INTEGER))), source, false);
    if (!choices.oneIn(2)) {
      return all;
    }
    String place = Term.names(all.columns()).get(outputs.size());
    Sql sql =
        Sql.spelled(
            "%s QUALIFY %s %4$s",
            "SELECT * FROM (%s) WHERE %3$s %4$s",
            all.sql(),
            rank,
            place,
            choices.of("<= 2", "= 1", "< 4", "> 1", "= 2"));
    return new Relation(sql, all.columns(), false);
  }

  private Sql partition(List<Term> scope) {
    List<Term> keys = program.choices.list(0, 1, () -> program.choices.of(scope));
    return Sql.clause("PARTITION BY", ", ", Term.sql(keys));
  }

  private Sql order(List<Term> scope) {
    Choices choices = program.choices;
    return Sql.join(
        ", ",
        choices.list(
            1,
            2,
            () -> {
              Sql key = Sql.of("%s%s", choices.of(scope).sql(), choices.of("", " DESC"));
              return choices.oneIn(4)
                  ? Sql.of("%s NULLS FIRST", key)
                  : Sql.spelled("%s", "%s NULLS LAST", key);
            }));
  }

  private static String names(Relation relation) {
    return String.join(", ", Term.names(relation.columns()));
  }
}
