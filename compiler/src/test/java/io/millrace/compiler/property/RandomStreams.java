package io.millrace.compiler.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/**
 * Draws queries that are streams with no operator. One that gives its rows as its input comes is
 * RSTREAM over NOW to the evaluator.
 */
final class RandomStreams {
  private final RandomProgram program;

  RandomStreams(RandomProgram program) {
    this.program = program;
  }

  Definition draw(int depth) {
    Choices choices = program.choices;
    if (program.tries(Feature.RELATIONS, 4)) {
      return define(lookup(), Source.Shape.SORTED);
    }
    if (program.tries(Feature.JOINS, 3)) {
      return choices.part("pairs", () -> pairs(depth));
    }
    Source source = source(depth);
    boolean ordered = source.shape() != Source.Shape.UNORDERED;
    Source.Shape shape = ordered ? Source.Shape.ARRIVING : Source.Shape.UNORDERED;
    if (ordered && program.tries(Feature.ANALYTICS, 2)) {
      return define(choices.part("analytics", () -> analytics(source)), shape);
    }
    Relation first = filter(now(source), List.of());
    if (!program.tries(Feature.SET_OPERATORS, 2)) {
      return define(first, shape);
    }
    List<Kind> kinds = first.columns().stream().map(Term::kind).toList();
    Relation second = filter(now(program.from.stream()), kinds);
    Sql union = Sql.of("%s UNION ALL %s", first.sql(), second.sql());
    return define(new Relation(union, first.columns(), false), shape);
  }

  /** A join of whole streams, whose condition lets it forget rows. */
  private Definition pairs(int depth) {
    From left = program.from.whole(source(depth));
    From right = program.from.whole(source(depth));
    From join = program.from.on(left, " JOIN", right);
    List<Sql> bounds = program.choices.list(1, 2, () -> bound(timeOf(left), timeOf(right)));
    Sql bounded = Sql.of("%s AND %s", join.sql(), Sql.join(" AND ", bounds));
    Relation pairs = filter(new From(bounded, join.scope(), true), List.of());
    return program.define(
        pairs.columns(), Source.Shape.SORTED, Definition.Operator.ISTREAM, pairs.sql());
  }

  /** JOIN WITHIN. For the database, the distance in time is one more condition of the join. */
  Definition within(int depth) {
    Choices choices = program.choices;
    From left = program.from.whole(program.lifetimes.stream(depth));
    From right = program.from.whole(program.lifetimes.stream(depth));
    long reach = Window.drawDuration(choices);
    boolean isInclusive = choices.oneIn(3);
    boolean isAfter = choices.oneIn(3);
    long most = isInclusive ? reach : reach - 1;
    String first = left.alias() + ".instant";
    String second = right.alias() + ".instant";
    Sql join =
        Sql.spelled(
            "%s %s JOIN %s WITHIN %5$s ON %4$s",
            "%s %s JOIN %s ON %s AND %6$s",
            left.sql(),
            choices.of("INNER", "LEFT", "RIGHT", "FULL"),
            right.sql(),
            program.from.link(left.scope(), right.scope()),
            (isInclusive ? "INCLUSIVE " : "") + Window.duration(reach) + (isAfter ? " AFTER" : ""),
            "%s - %s BETWEEN %d AND %d".formatted(second, first, isAfter ? 0 : -most, most));
    Relation pairs =
        filter(new From(join, Term.concat(left.scope(), right.scope()), true), List.of());
    Sql timed =
        Sql.spelled(
            "%s",
            "SELECT COALESCE(MAX(%2$s, %3$s), COALESCE(%2$s, %3$s) + %4$s), %5$s",
            pairs.sql(),
            first,
            second,
            reach,
            pairs.sql().plain().substring("SELECT ".length()));
    return program.define(pairs.columns(), Source.Shape.SORTED, Definition.Operator.BATCH, timed);
  }

  private Sql timeOf(From item) {
    boolean hasColumn =
        item.sql().readings().get(0).source() instanceof Feed feed && feed != Feed.SKEWED;
    String column = hasColumn && !program.choices.oneIn(3) ? "ts" : "ELEMENT_TIME";
    return Sql.spelled("%s.%s", "%s.instant", item.alias(), column);
  }

  private Sql bound(Sql left, Sql right) {
    Choices choices = program.choices;
    long ticks = Window.drawDuration(choices);
    return Sql.of(
        choices.of(
            "%1$s BETWEEN %2$s - %4$s AND %2$s + %4$s",
            "%s %3$s %2$s", "%s %3$s %2$s + %4$s", "%s - %s %s %s", "%2$s - %4$s %3$s %1$s"),
        left,
        right,
        program.expressions.comparison(),
        Sql.spelled(Window.duration(ticks), Long.toString(ticks)));
  }

  private Source source(int depth) {
    return program.choices.part(
        "source",
        () -> {
          if (depth == 0 || !program.choices.oneIn(2)) {
            return program.from.stream();
          }
          Definition view = program.drawView(depth - 1);
          return view.shape().isStream() ? view : program.from.stream();
        });
  }

  private Definition define(Relation relation, Source.Shape shape) {
    return program.define(relation.columns(), shape, Definition.Operator.RSTREAM, relation.sql());
  }

  private From now(Source source) {
    return program.from.read(source, Window.NOW, source.name());
  }

  private Relation filter(From from, List<Kind> kinds) {
    return select(from, program.relations.outputs(from.scope(), kinds));
  }

  private Relation select(From from, List<Term> outputs) {
    List<Sql> where = new ArrayList<>();
    program
        .choices
        .optional(2, () -> program.expressions.of(Kind.TRUTH, from.scope(), 2))
        .ifPresent(where::add);
    if (!from.isJoin() && program.has(Feature.RELATIONS) && program.has(Feature.SUBQUERIES)) {
      program
          .choices
          .optional(3, () -> new RandomSubqueries(program, true).condition(from.scope(), 1))
          .ifPresent(where::add);
    }
    Sql rest = Sql.of(" FROM %s%s", from.sql(), Sql.clause("WHERE", " AND ", where));
    return program.relations.project(false, outputs, rest, false);
  }

  private Relation lookup() {
    Choices choices = program.choices;
    From stream = now(program.from.stream());
    Feed feed = choices.of(Feed.LABELS, Feed.TAGS, Feed.RATES, Feed.MARKS);
    String time =
        feed.shape() == Source.Shape.TABLE
            ? ""
            : " FOR SYSTEM_TIME AS OF " + stream.alias() + ".ts";
    From side = program.from.read(feed, Window.UNBOUNDED, feed.name() + time);
    return filter(program.from.on(stream, choices.of(" JOIN", " LEFT JOIN"), side), List.of());
  }

  /** There is no WHERE, which would take rows out of the frames; a view before it can filter. */
  private Relation analytics(Source source) {
    Choices choices = program.choices;
    From from = now(source);
    List<Term> calls = choices.list(1, 2, () -> analytic(source, from));
    List<Term> outputs = Term.concat(program.relations.outputs(from.scope(), List.of()), calls);
    Sql qualify =
        choices
            .optional(3, () -> program.expressions.of(Kind.TRUTH, List.of(calls.get(0)), 0))
            .map(condition -> Sql.spelled(" QUALIFY %s", " WHERE %s", condition))
            .orElse(Sql.NOTHING);
    return program.relations.project(
        false, outputs, Sql.of(" FROM %s%s", from.sql(), qualify), false);
  }

  /** For the database, a frame is a subquery over the whole stream that takes the row's alias. */
  private Term analytic(Source source, From from) {
    Choices choices = program.choices;
    String alias = from.alias();
    List<String> keys = choices.list(0, 1, () -> choices.of(Term.names(source.columns())));
    String partition =
        keys.stream().map(key -> "PARTITION BY " + alias + "." + key).collect(joining());
    Sql history =
        Sql.of(
            "SELECT * FROM %s AS h WHERE h.position <= %s.position%s",
            program.read(source, Window.UNBOUNDED).item(""),
            alias,
            keys.stream()
                .map(key -> " AND h." + key + " IS " + alias + "." + key)
                .collect(joining()));
    int rows = choices.of(1, 2, 0, 4);
    long range = Window.drawDuration(choices);
    Sql recent =
        Sql.spelled(
            " RANGE %s PRECEDING",
            " AND h.instant >= %2$s.instant - %3$s", Window.duration(range), alias, range);
    int form = choices.below(4);
    Term call;
    Sql frame;
    if (form == 3) {
      Term column = choices.of(from.scope());
      int offset = Math.max(1, rows);
      call = new Term(Sql.spelled("LAG(%s, %s)", "%s", column.sql(), offset), column.kind());
      frame =
          Sql.of(
              "%s%s",
              choices.oneIn(3) ? recent : Sql.NOTHING,
              Sql.spelled("", " ORDER BY h.position DESC LIMIT 1 OFFSET " + offset));
    } else {
      call = program.expressions.aggregate(from.scope(), program.has(Feature.SELECTIVE_AGGREGATES));
      frame =
          List.of(
                  Sql.spelled(" ROWS %s PRECEDING", " ORDER BY h.position DESC LIMIT %s + 1", rows),
                  recent,
                  Sql.spelled(" ROWS UNBOUNDED PRECEDING", ""))
              .get(form);
    }
    Sql sql =
        Sql.spelled(
            "%s OVER (%s%s)",
            "(SELECT %1$s FROM (%4$s%3$s) AS %5$s)", call.sql(), partition, frame, history, alias);
    return new Term(sql, call.kind());
  }
}
