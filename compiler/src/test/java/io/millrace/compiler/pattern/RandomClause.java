package io.millrace.compiler.pattern;

import static io.millrace.compiler.pattern.Regex.Quantifier.ANY;

import io.millrace.compiler.pattern.Clause.Condition;
import io.millrace.compiler.pattern.Clause.Limit;
import io.millrace.compiler.pattern.Clause.Measure;
import io.millrace.compiler.pattern.Clause.Name;
import io.millrace.compiler.pattern.Clause.Output;
import io.millrace.compiler.pattern.Clause.Skip;
import io.millrace.compiler.pattern.Regex.Quantifier;
import io.millrace.compiler.property.Choices;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Draws a MATCH_RECOGNIZE that is valid. */
final class RandomClause {
  enum Style {
    /** DEFINE reads the row in hand and PREV; matches neither overlap, nor skip, nor expire. */
    PLAIN,
    /** SKIP UNMATCHED ROWS with equalities between the steps, most of which can be indexed. */
    LINKED,
    ANYTHING
  }

  private static final List<Quantifier> QUANTIFIERS =
      List.of(
          new Quantifier("+", 1, ANY),
          new Quantifier("*", 0, ANY),
          new Quantifier("?", 0, 1),
          new Quantifier("+", 1, ANY),
          new Quantifier("*", 0, ANY),
          new Quantifier("{2}", 2, 2),
          new Quantifier("{2,}", 2, ANY),
          new Quantifier("{,2}", 0, 2),
          new Quantifier("{1,3}", 1, 3));

  private final Choices choices;
  private final Style style;
  private final Set<String> variables = new LinkedHashSet<>();
  private boolean hasExclusion;

  RandomClause(Choices choices, Style style) {
    this.choices = choices;
    this.style = style;
  }

  Clause draw() {
    Regex pattern = choices.part("pattern", this::pattern);
    List<String> used = List.copyOf(variables);
    List<String> subset = choices.list(1, 2, () -> choices.of(used)).stream().distinct().toList();
    List<Name> names = new ArrayList<>(List.of(new Name("", used)));
    used.forEach(variable -> names.add(new Name(variable, List.of(variable))));
    names.add(new Name("U", subset));
    RandomTerms terms = new RandomTerms(choices, names);
    List<Name> single = names.subList(1, names.size() - 1);

    boolean skipsRows = style == Style.LINKED || (style == Style.ANYTHING && choices.oneIn(4));
    Limit limit = style == Style.PLAIN ? Limit.NONE : choices.of(Limit.values());
    Output output = choices.oneIn(3) ? choices.of(Output.values()) : Output.ONE_ROW_PER_MATCH;
    boolean cannotShowUnmatched =
        output == Output.ALL_ROWS_PER_MATCH_WITH_UNMATCHED_ROWS && (skipsRows || hasExclusion);
    return new Clause(
        choices.oneIn(2),
        pattern,
        subset,
        definitions(terms, single),
        measures(terms, single),
        choices.oneIn(6),
        cannotShowUnmatched ? Output.ALL_ROWS_PER_MATCH : output,
        skip(),
        choices.of(names.subList(1, names.size())),
        skipsRows && limit == Limit.DURATION ? Limit.WITHIN : limit,
        1 + choices.below(6),
        skipsRows);
  }

  private Skip skip() {
    return switch (style) {
      case PLAIN -> Skip.PAST_LAST_ROW;
      case LINKED -> choices.oneIn(5) ? choices.of(Skip.values()) : Skip.TO_NEXT_ROW;
      case ANYTHING -> choices.oneIn(2) ? choices.of(Skip.values()) : Skip.PAST_LAST_ROW;
    };
  }

  private Regex pattern() {
    List<Regex> parts = new ArrayList<>();
    if (style == Style.LINKED && !choices.oneIn(6)) {
      variables.add("D");
      parts.add(new Regex.Variable("D"));
    }
    int depth = choices.of(0, 1, 1, 2);
    parts.addAll(choices.list(1, 4 - depth, () -> term(depth)));
    if (variables.isEmpty()) {
      parts.add(variable());
    }
    return new Regex.Sequence(parts);
  }

  private Regex term(int depth) {
    Regex body = depth > 0 && !choices.oneIn(3) ? group(depth - 1) : variable();
    return choices.oneIn(2)
        ? new Regex.Repetition(body, choices.of(QUANTIFIERS), choices.oneIn(4))
        : body;
  }

  private Regex group(int depth) {
    return switch (choices.below(12)) {
      case 0, 1, 2 -> new Regex.Sequence(choices.list(1, 3, () -> term(depth)));
      case 3, 4, 5, 6 -> new Regex.Choice(choices.list(2, 3, () -> term(depth)));
      case 7, 8 -> new Regex.Permutation(choices.list(2, 3, () -> term(0)));
      case 9 -> {
        hasExclusion = true;
        yield new Regex.Exclusion(term(depth));
      }
      case 10 -> new Regex.Choice(List.of(new Regex.Sequence(List.of()), term(depth), variable()));
      default -> new Regex.Choice(List.of(new Regex.Anchor(), term(depth)));
    };
  }

  private Regex variable() {
    String name = choices.of("A", "B", "C");
    variables.add(name);
    return new Regex.Variable(name);
  }

  private Map<String, Condition> definitions(RandomTerms terms, List<Name> names) {
    Map<String, Condition> definitions = new TreeMap<>();
    for (Name name : names) {
      boolean isLinked = style == Style.LINKED && !name.text().equals("D");
      if (isLinked || !choices.oneIn(5)) {
        definitions.put(
            name.text(),
            choices.part(
                "definition",
                () -> isLinked ? linked(terms, name, names.get(0)) : condition(terms, name)));
      }
    }
    return definitions;
  }

  private Condition linked(RandomTerms terms, Name own, Name first) {
    Condition link = terms.link(own, first);
    return choices.oneIn(2) ? RandomTerms.and(link, condition(terms, own)) : link;
  }

  private Condition condition(RandomTerms terms, Name own) {
    return switch (choices.below(8)) {
      case 6 -> RandomTerms.and(comparison(terms, own), comparison(terms, own));
      case 7 -> RandomTerms.or(comparison(terms, own), comparison(terms, own));
      default -> comparison(terms, own);
    };
  }

  private Condition comparison(RandomTerms terms, Name own) {
    return style != Style.PLAIN && choices.oneIn(2) ? terms.ofMatch(own) : terms.ofRow(own);
  }

  private List<Measure> measures(RandomTerms terms, List<Name> names) {
    List<Measure> measures = new ArrayList<>(choices.list(1, 3, terms::measure));
    if (!choices.oneIn(4)) {
      names.forEach(name -> measures.add(RandomTerms.rowsOf(name)));
    }
    return measures;
  }
}
