package io.millrace.compiler.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Draws a query, and on the way the views and other queries that it reads. */
final class RandomProgram {
  /** How deep views and subqueries nest. */
  private static final int DEPTH = 2;

  private static final List<Definition.Operator> OPERATORS =
      List.copyOf(EnumSet.range(Definition.Operator.CHANGELOG, Definition.Operator.RSTREAM));

  final Choices choices;
  final RandomExpressions expressions;
  final RandomFrom from = new RandomFrom(this);
  final RandomRelations relations = new RandomRelations(this);
  final RandomSubqueries subqueries = new RandomSubqueries(this, false);
  private final RandomStreams streams = new RandomStreams(this);

  private final Set<Feature> features;
  private final Set<Feed> feeds = EnumSet.noneOf(Feed.class);
  private final List<Definition> named = new ArrayList<>();
  private final List<Definition> queries = new ArrayList<>();
  private final Map<String, Integer> counters = new HashMap<>();

  RandomProgram(Choices choices, Set<Feature> features) {
    this.choices = choices;
    this.features = features;
    expressions = new RandomExpressions(choices, features.contains(Feature.FAILURES));
  }

  Definition drawQuery() {
    Definition query = declare(choices.oneIn(12) ? atEnd() : definition(DEPTH));
    queries.add(query);
    return query;
  }

  private Definition atEnd() {
    Relation relation = relations.draw(DEPTH);
    Sql body = Sql.spelled("%s EMIT AT END", "%s", relation.sql());
    return define(relation.columns(), Source.Shape.UNORDERED, Definition.Operator.AT_END, body);
  }

  /** A new view or query, or an earlier one once more. */
  Definition drawView(int depth) {
    if (choices.oneIn(2) && !named.isEmpty()) {
      return choices.of(named);
    }
    Definition view = declare(definition(depth));
    if (choices.oneIn(4)) {
      queries.add(view);
    }
    return view;
  }

  /** A definition that is not yet declared. */
  Definition definition(int depth) {
    return choices.part(
        "definition",
        () -> {
          if (choices.oneIn(6)) {
            return streams.draw(depth);
          }
          boolean looksUp = tries(Feature.JOINS, 8);
          Relation relation = looksUp ? relations.fromNow(depth) : relations.draw(depth);
          Definition.Operator operator =
              looksUp ? Definition.Operator.RSTREAM : choices.of(OPERATORS);
          if (operator == Definition.Operator.CHANGELOG) {
            return define(relation.columns(), Source.Shape.RELATION, operator, relation.sql());
          }
          if (operator != Definition.Operator.RSTREAM && tries(Feature.DIFFERENCE_USING, 5)) {
            return differenceUsing(relation, operator);
          }
          return define(
              relation.columns(),
              relation.isSorted() ? Source.Shape.SORTED : Source.Shape.UNORDERED,
              operator,
              Sql.spelled(operator + "(%s)", "%s", relation.sql()));
        });
  }

  /** Which row stands for a value is left open, so only the columns of the value are read. */
  private Definition differenceUsing(Relation relation, Definition.Operator operator) {
    List<Term> key = relation.columns().subList(0, 1 + choices.below(relation.columns().size()));
    Sql body =
        Sql.spelled(
            "SELECT %1$s FROM (%3$s(%2$s) DIFFERENCE USING (%1$s)) AS %4$s",
            "SELECT DISTINCT %1$s FROM (%2$s)",
            String.join(", ", Term.names(key)),
            relation.sql(),
            operator,
            name("t"));
    return define(key, Source.Shape.UNORDERED, operator, body);
  }

  Definition define(
      List<Term> columns, Source.Shape shape, Definition.Operator operator, Sql body) {
    return new Definition(name("q"), columns, shape, operator, body);
  }

  private Definition declare(Definition definition) {
    named.add(definition);
    return definition;
  }

  /** Whether to use a feature here: once in so many times, if it is allowed. */
  boolean tries(Feature feature, int oneIn) {
    return has(feature) && choices.oneIn(oneIn);
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  /** A name that nothing else has. */
  String name(String prefix) {
    return prefix + counters.merge(prefix, 1, Integer::sum);
  }

  Reading read(Source source, Window window) {
    if (source instanceof Feed feed) {
      feeds.add(feed);
    }
    return new Reading(name("r"), source, window);
  }

  Set<Feed> feeds() {
    return feeds;
  }

  List<Definition> queries() {
    return queries;
  }

  String statements() {
    return named.stream()
        .map(
            one ->
                "CREATE %s %s AS %s;\n"
                    .formatted(
                        queries.contains(one) ? "QUERY" : "VIEW", one.name(), one.body().cql()))
        .collect(joining());
  }
}
