package io.millrace.grammar;

import static io.millrace.grammar.Tokens.has;
import static io.millrace.grammar.Tokens.name;
import static io.millrace.grammar.Tokens.span;

import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.parser.CqlParser.RecognitionClauseContext;
import io.millrace.grammar.tree.Recognition;
import io.millrace.grammar.tree.Recognition.Definition;
import io.millrace.grammar.tree.Recognition.Limit;
import io.millrace.grammar.tree.Recognition.PerMatch;
import io.millrace.grammar.tree.Recognition.Skip;
import io.millrace.grammar.tree.RowPattern;
import io.millrace.grammar.tree.RowPattern.Repetition;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds one MATCH_RECOGNIZE from its clauses, which may come in any order. */
final class RecognitionBuilder {
  private static final Map<String, String> SAME_CLAUSE = Map.of("ALL", "ONE", "DURATION", "WITHIN");

  private final ExpressionBuilder expressions;
  private final Map<String, RecognitionClauseContext> clauses = new HashMap<>();

  RecognitionBuilder(ExpressionBuilder expressions) {
    this.expressions = expressions;
  }

  Recognition build(CqlParser.RecognitionContext context) {
    for (RecognitionClauseContext clause : context.recognitionClause()) {
      String word = Tokens.upper(clause.getStart());
      RecognitionClauseContext before = clauses.put(SAME_CLAUSE.getOrDefault(word, word), clause);
      if (before != null) {
        throw new TextException(
            span(clause.getStart()),
            "there is a clause with " + Tokens.upper(before.getStart()) + " already");
      }
    }
    Span span = span(context.getStart());
    RecognitionClauseContext after = clauses.get("AFTER");
    RecognitionClauseContext limit = clauses.get("WITHIN");
    return new Recognition(
        span,
        expressions.partitionBy(
            clause("PARTITION").map(RecognitionClauseContext::partitionBy).orElse(null)),
        expressions.orderBy(clause("ORDER").map(RecognitionClauseContext::orderBy).orElse(null)),
        each("MEASURES", RecognitionClauseContext::measure)
            .map(measure ->
                new Definition(name(measure.alias()), expressions.visit(measure.expression())))
            .toList(),
        perMatch(clauses.get("ONE")),
        after == null ? null : skip(after),
        after == null || after.identifier() == null ? null : name(after.identifier()),
        pattern(
            clause("PATTERN")
                .orElseThrow(() -> new TextException(span, "MATCH_RECOGNIZE needs PATTERN (...)"))
                .pattern()),
        limit == null
            ? Limit.NONE
            : has(limit, "DURATION")
                ? Limit.DURATION
                : has(limit, "INCLUSIVE") ? Limit.WITHIN_INCLUSIVE : Limit.WITHIN,
        limit == null ? null : Tokens.amount(limit.amount()),
        clauses.containsKey("SKIP"),
        each("SUBSET", RecognitionClauseContext::subset)
            .map(subset ->
                new Recognition.Subset(name(subset.identifier()), Tokens.names(subset.names())))
            .toList(),
        each("DEFINE", RecognitionClauseContext::definition)
            .map(each ->
                new Definition(name(each.identifier()), expressions.visit(each.expression())))
            .toList());
  }

  private Optional<RecognitionClauseContext> clause(String word) {
    return Optional.ofNullable(clauses.get(word));
  }

  private <T> Stream<T> each(String word, Function<RecognitionClauseContext, List<T>> parts) {
    return clause(word).map(parts).stream().flatMap(List::stream);
  }

  private static PerMatch perMatch(@Nullable RecognitionClauseContext clause) {
    if (!has(clause, "ALL")) {
      return PerMatch.ONE_ROW;
    }
    return has(clause, "OMIT")
        ? PerMatch.OMIT_EMPTY
        : has(clause, "UNMATCHED") ? PerMatch.WITH_UNMATCHED : PerMatch.SHOW_EMPTY;
  }

  private static Skip skip(RecognitionClauseContext clause) {
    if (clause.identifier() == null) {
      return has(clause, "PAST") ? Skip.PAST_LAST_ROW : Skip.TO_NEXT_ROW;
    }
    return has(clause, "FIRST") ? Skip.TO_FIRST : Skip.TO_LAST;
  }

  private static RowPattern pattern(CqlParser.PatternContext context) {
    return new RowPattern.Choice(
        context.patternSequence().stream()
            .<RowPattern>map(sequence ->
                new RowPattern.Sequence(
                    sequence.patternTerm().stream().map(RecognitionBuilder::term).toList()))
            .toList());
  }

  private static RowPattern term(CqlParser.PatternTermContext context) {
    RowPattern body = primary(context.patternPrimary());
    CqlParser.RepetitionContext count = context.repetition();
    if (count == null) {
      return body;
    }
    int least = has(count, "+") ? 1 : number(count.least, 0);
    int most =
        has(count, "?")
            ? 1
            : count.exactly != null ? number(count.exactly, 0) : number(count.most, Repetition.ANY);
    if (least > most) {
      throw new TextException(span(count), "the least number of rows is above the greatest");
    }
    return new Repetition(body, count.exactly != null ? most : least, most, has(context, "?"));
  }

  private static int number(@Nullable Token token, int otherwise) {
    if (token != null && !token.getText().matches("\\d{1,9}")) {
      throw new TextException(span(token), "a quantifier takes whole numbers");
    }
    return token == null ? otherwise : Integer.parseInt(token.getText());
  }

  private static RowPattern primary(CqlParser.PatternPrimaryContext context) {
    List<RowPattern> parts = context.pattern().stream().map(RecognitionBuilder::pattern).toList();
    if (context.identifier() != null) {
      return new RowPattern.Variable(name(context.identifier()));
    } else if (has(context, "$")) {
      throw new TextException(
          span(context),
          "$ is not supported, since a stream has no end; use DURATION to wait for silence");
    } else if (has(context, "PERMUTE")) {
      return new RowPattern.Permutation(parts);
    }
    return parts.isEmpty()
        ? new RowPattern.Anchor()
        : has(context, "{") ? new RowPattern.Exclusion(parts.get(0)) : parts.get(0);
  }
}
