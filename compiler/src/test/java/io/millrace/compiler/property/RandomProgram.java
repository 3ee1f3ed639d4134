package io.millrace.compiler.property;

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
  final RandomLifetimes lifetimes = new RandomLifetimes(this);
  private final RandomReports reports = new RandomReports(this);
  private final RandomStreams streams = new RandomStreams(this);

  /** Whether the input may have gaps of a day, which rules out a result for every second. */
  final boolean spansDays;

  private final Set<Feature> features;
  private final List<Source> declared = new ArrayList<>();
  private final Set<Feed> feeds = EnumSet.noneOf(Feed.class);
  private final List<Definition> named = new ArrayList<>();
  private final List<Definition> queries = new ArrayList<>();
  private final Map<String, Integer> counters = new HashMap<>();

  RandomProgram(Choices choices, Set<Feature> features) {
    this.choices = choices;
    this.features = features;
    spansDays = !has(Feature.EVENT_TIME) || choices.oneIn(3);
    expressions = new RandomExpressions(choices, features.contains(Feature.FAILURES));
  }

  Definition drawQuery() {
    Definition query = declare(choices.oneIn(12) ? atEnd() : definition(DEPTH));
    queries.add(query);
    return query;
  }

  Definition drawReport(int depth) {
    Definition query = declare(reports.draw(depth));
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
          if (tries(Feature.EVENT_TIME, 3)) {
            return choices.oneIn(4) ? streams.within(depth) : reports.draw(depth);
          }
          if (choices.oneIn(6)) {
            return streams.draw(depth);
          }
          boolean looksUp = tries(Feature.JOINS, 8);
          Relation relation = looksUp ? relations.fromNow(depth) : relations.draw(depth);
          Definition.Operator operator =
              looksUp ? Definition.Operator.RSTREAM : choices.of(OPERATORS);
          if (!spansDays && choices.oneIn(4)) {
            return sampled(relation, operator);
          }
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

  private Definition sampled(Relation relation, Definition.Operator operator) {
    long every = choices.of(2, 4, 6, 3, 10) * Window.SECOND / 2;
    boolean isRelation = operator == Definition.Operator.CHANGELOG;
    String sampled = "%s EVALUATE EVERY " + Window.duration(every);
    String text =
        isRelation
            ? sampled
            : choices.oneIn(2)
                ? operator + "(" + sampled + ")"
                : sampled.formatted(operator + "(%s)");
    return new Definition(
        name("q"),
        relation.columns(),
        isRelation ? Source.Shape.RELATION : Source.Shape.UNORDERED,
        operator,
        Sql.spelled(text, "%s", relation.sql()),
        every);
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
    return new Definition(name("q"), columns, shape, operator, body, 0);
  }

  Retimed declare(Retimed stream) {
    use(stream.source());
    declared.add(stream);
    return stream;
  }

  /** Whether a row can come after the watermarks of the inputs have passed its time. */
  boolean lags() {
    return declared.stream()
        .anyMatch(source -> source instanceof Retimed stream && stream.shift() <= 0);
  }

  private Definition declare(Definition definition) {
    declared.add(definition);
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

  void use(Source source) {
    if (source instanceof Feed feed) {
      feeds.add(feed);
    }
  }

  Reading read(Source source, Holding window) {
    use(source);
    return new Reading(name("r"), source, window);
  }

  Set<Feed> feeds() {
    return feeds;
  }

  List<Definition> queries() {
    return queries;
  }

  String statements() {
    StringBuilder text = new StringBuilder();
    for (Source source : declared) {
      if (source instanceof Definition one) {
        String kind = queries.contains(one) ? "QUERY" : "VIEW";
        text.append("CREATE %s %s AS %s;\n".formatted(kind, one.name(), one.body().cql()));
      } else if (source instanceof Retimed view && view.column().isPresent()) {
        text.append(view.statement());
      }
    }
    return text.toString();
  }
}
