package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.millrace.api.Type;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Over;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Recognition;
import io.millrace.grammar.tree.Recognition.PerMatch;
import io.millrace.grammar.tree.SortItem;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.pattern.Rules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds MATCH_RECOGNIZE: a matcher that gives registers, and the measures on top of it. */
final class PatternBinder {
  private final Context context;
  private final Recognition clause;
  private final Relation input;
  private final PatternStates states;
  private final Match.Marks marks;
  private final Navigation navigation;
  private final boolean allRows;

  PatternBinder(Context context, Recognition clause, Relation source) {
    if (!Traits.grows(source.plan())) {
      throw new TextException(
          clause.span(),
          "MATCH_RECOGNIZE needs a stream, and this is a relation; read ISTREAM(...) of it");
    }
    this.context = context;
    this.clause = clause;
    input = Windows.timed(source.with(Watch.removeAll(source.plan())), context.symbols);
    states = new PatternStates(clause);
    Symbols symbols = context.symbols;
    marks =
        new Match.Marks(
            symbols.create("match_number()", Type.BIGINT, false),
            symbols.create("match", Type.BIGINT, false),
            symbols.create("variable", Type.INT, false),
            symbols.create("is_last", Type.BOOLEAN, false),
            symbols.create("is_excluded", Type.BOOLEAN, false));
    allRows = clause.perMatch() != PerMatch.ONE_ROW;
    navigation = new Navigation(context, input, names(), marks, allRows);
  }

  private Map<String, Long> names() {
    Map<String, Long> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    states.variables.forEach(variable -> names.put(variable.text(), 1L << names.size()));
    for (Recognition.Subset subset : clause.subsets()) {
      long bits =
          subset.variables().stream()
              .mapToLong(variable -> 1L << variable(variable))
              .reduce(0, (some, more) -> some | more);
      if (names.put(subset.name().text(), bits) != null) {
        throw new TextException(
            subset.name().span(), "the name `" + subset.name() + "` comes twice");
      }
    }
    return names;
  }

  private int variable(Name name) {
    int index = states.indexOf(name);
    if (index < 0) {
      throw new TextException(
          name.span(),
          "no variable `"
              + name
              + "` in PATTERN; it has "
              + states.variables.stream().map(Name::text).collect(joining(", ")));
    }
    return index;
  }

  Relation bind() {
    checkClauses();
    ExpressionBinder plain =
        new ExpressionBinder(
            context,
            new Scope(input.fields(), null),
            ExpressionBinder.Clause.plain("PARTITION BY"));
    List<Symbol> partition =
        navigation.columns.of(plain.values(clause.partitionBy())).stream().distinct().toList();
    List<Expr> order = plain.values(clause.orderBy().stream().map(SortItem::key).toList());
    plain.refuseSubqueries();
    if (!order.isEmpty()
        && (clause.orderBy().get(0).descending() || !Windows.isTime(input.plan(), order.get(0)))) {
      throw new TextException(
          clause.orderBy().get(0).key().span(),
          "a stream's rows go by time; order by its time column, or leave out ORDER BY");
    }
    Map<Integer, Expr> conditions = new HashMap<>();
    Types.checkUnique(clause.definitions().stream().map(Recognition.Definition::name).toList());
    clause
        .definitions()
        .forEach(each ->
            conditions.put(
                variable(each.name()), navigation.definition(each.value(), variable(each.name()))));
    Types.checkUnique(clause.measures().stream().map(Recognition.Definition::name).toList());
    List<Expr> measures =
        clause.measures().stream().map(measure -> navigation.measure(measure.value())).toList();
    Plan rows = replayed(match(partition, order, conditions));
    return result(rows, partition, order, measures);
  }

  private void checkClauses() {
    if (clause.skipsRows() && clause.limit() == Recognition.Limit.DURATION) {
      throw new TextException(
          clause.span(),
          "DURATION needs every row to fit, so it cannot go with SKIP UNMATCHED ROWS");
    } else if (clause.perMatch() == PerMatch.WITH_UNMATCHED
        && (clause.skipsRows() || states.hasExclusion)) {
      throw new TextException(
          clause.span(), "WITH UNMATCHED ROWS cannot go with SKIP UNMATCHED ROWS, nor with {- -}");
    }
  }

  private Match match(List<Symbol> partition, List<Expr> order, Map<Integer, Expr> conditions) {
    List<Match.Variable> variables =
        IntStream.range(0, states.variables.size())
            .mapToObj(i -> variable(i, conditions.getOrDefault(i, Expr.Constant.TRUE)))
            .toList();
    Rules rules = rules(variables);
    boolean canIndex =
        rules.skipsRows()
            && rules.skip() == Rules.Skip.TO_NEXT_ROW
            && !rules.keepsPartitions()
            && navigation.lags.isEmpty();
    List<Symbol> links =
        navigation.columns.of(
            canIndex
                ? new PatternLinks(states, variables, navigation.registers, input.plan().outputs())
                    .find()
                : List.of());
    List<Symbol> keys = navigation.columns.of(order);
    Plan rows = navigation.columns.addTo(Arrival.inOrder(input.plan(), input.shown()));
    if (keys.size() > 1) {
      rows = new Sort(rows, Analytics.sortKeys(clause.orderBy(), keys));
    }
    Amount within = clause.within();
    Expr span =
        within == null
            ? Extent.FOREVER
            : Amounts.duration(
                within, rules.limit() == Rules.Limit.WITHIN_INCLUSIVE ? 0 : 1, context.coercions);
    return new Match(
        Windows.feed(rows),
        partition,
        states.text(clause.pattern()),
        states.states,
        rules,
        span,
        navigation.lags,
        navigation.registers.all(),
        variables,
        links,
        marks);
  }

  private Match.Variable variable(int index, Expr condition) {
    String name = states.variables.get(index).text();
    Map<Symbol, Expr> named = Map.of(navigation.classifier, new Expr.Constant(Type.VARCHAR, name));
    Set<Symbol> remembered =
        navigation.registers.all().stream().map(Match.Register::symbol).collect(toSet());
    Map<Boolean, List<Expr>> ofRowAlone =
        Form.conjuncts(condition.substitute(named)).stream()
            .collect(
                partitioningBy(conjunct ->
                    !conjunct.canFail() && Collections.disjoint(conjunct.symbols(), remembered)));
    Map<Symbol, Expr> updates = navigation.registers.updates(index);
    updates.replaceAll((register, value) -> value.substitute(named));
    return new Match.Variable(
        name,
        Form.and(requireNonNull(ofRowAlone.get(true))),
        updates,
        Form.and(requireNonNull(ofRowAlone.get(false))));
  }

  private Rules rules(List<Match.Variable> variables) {
    Recognition.Skip written =
        requireNonNullElse(
            clause.skip(),
            clause.skipsRows() ? Recognition.Skip.TO_NEXT_ROW : Recognition.Skip.PAST_LAST_ROW);
    int[] depths = states.depths();
    boolean readsBeforeStart =
        IntStream.range(0, depths.length)
            .anyMatch(i ->
                variables
                    .get(i)
                    .expressions()
                    .anyMatch(expr -> navigation.depth(expr) > depths[i]));
    Rules.Output output =
        clause.perMatch() == PerMatch.WITH_UNMATCHED
            ? Rules.Output.WITH_UNMATCHED
            : allRows || !navigation.replayed.isEmpty() ? Rules.Output.ROWS : Rules.Output.SUMMARY;
    return new Rules(
        Rules.Skip.valueOf(written.name()),
        clause.skipTo() == null ? 0 : navigation.bits(clause.skipTo()),
        Rules.Limit.valueOf(clause.limit().name()),
        clause.skipsRows(),
        output,
        navigation.numbers,
        readsBeforeStart || navigation.numbers || states.hasAnchor);
  }

  /** The rows of a match come together, so a frame of one tick holds those so far. */
  private Plan replayed(Match match) {
    Plan rows = match;
    if (!navigation.replayed.isEmpty()) {
      List<Expr> names = new ArrayList<>();
      for (Match.Variable variable : match.variables()) {
        names.add(
            Form.test(
                Form.Op.EQUAL,
                marks.variable().ref(),
                new Expr.Constant(Type.INT, names.size() / 2)));
        names.add(new Expr.Constant(Type.VARCHAR, variable.name()));
      }
      names.add(Expr.Constant.nullOf(Type.VARCHAR));
      Plan named = Project.extend(match, Map.of(navigation.sequence, Form.SEQUENCE));
      named =
          Project.extend(
              named, Map.of(navigation.classifier, Form.cases(names.toArray(Expr[]::new))));
      Columns columns = new Columns(context.symbols, named.outputs());
      List<AggregateCall> calls =
          navigation.replayed.stream()
              .map(each -> each.bound().toCall(each.output(), each.bound().operands(), columns))
              .toList();
      rows = new Over(columns.addTo(named), List.of(marks.serial()), null, Extent.REPORTED, calls);
    }
    List<Expr> shown = new ArrayList<>();
    if (match.givesRows()) {
      shown.add(allRows ? Form.not(marks.isExcluded().ref()) : marks.isLast().ref());
    }
    if (clause.perMatch() == PerMatch.OMIT_EMPTY) {
      shown.add(Navigation.isMatched(marks));
    }
    return Filter.of(rows, shown);
  }

  /**
   * The columns of the partition, for all rows those of the order, the measures, then the others.
   */
  private Relation result(
      Plan rows, List<Symbol> partition, List<Expr> order, List<Expr> measures) {
    List<Field> columns =
        input.fields().stream().filter(field -> field.reach() == Field.Reach.ANYWHERE).toList();
    List<Field> fields = new ArrayList<>();
    Stream.concat(partition.stream().map(Symbol::ref), allRows ? order.stream() : Stream.empty())
        .distinct()
        .forEach(key ->
            columns.stream().filter(field -> field.value().equals(key)).forEach(fields::add));
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    Expr isMatch = Form.test(Form.Op.LESS, Expr.Constant.of(0), marks.number().ref());
    for (Recognition.Definition measure : clause.measures()) {
      Expr written = measures.get(assignments.size());
      Expr value =
          clause.perMatch() == PerMatch.WITH_UNMATCHED
              ? Form.cases(isMatch, written, Expr.Constant.nullOf(written.type()))
              : written;
      Symbol symbol = context.symbols.create(measure.name().text(), value);
      assignments.put(symbol, value);
      fields.add(Field.of(symbol.name(), symbol));
    }
    if (allRows) {
      fields.addAll(columns.stream().filter(field -> !fields.contains(field)).toList());
    } else if (fields.isEmpty()) {
      throw new TextException(
          clause.span(), "a match has no columns; add MEASURES, or ALL ROWS PER MATCH");
    }
    Relation relation = new Relation(Project.extend(rows, assignments), fields).sorted();
    return relation.with(new Watch(relation.plan(), Extent.UNBOUNDED));
  }
}
