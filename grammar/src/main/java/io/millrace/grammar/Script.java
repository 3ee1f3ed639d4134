package io.millrace.grammar;

import static java.util.Objects.requireNonNull;

import io.millrace.grammar.parser.CqlLexer;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The statements of a text, and the first mistake in each of the others. */
public record Script(List<Statement> statements, List<TextException> errors) {
  /** The deepest that brackets, and CASEs, may be nested. */
  private static final int MAX_NESTING = 200;

  /** The most operators in a row, as in a + b + c. AND, OR and IN make lists, which are free. */
  private static final int MAX_CHAIN = 2_000;

  private static final int MAX_CHARACTERS = 30_000_000;

  /** A text with so many mistakes is likely no CQL at all. */
  private static final int MAX_ERRORS = 100;

  /** Trees are as deep as a chain of operators is long: the caller needs a deep stack. */
  public static Script parse(String text) {
    if (text.length() > MAX_CHARACTERS) {
      return new Script(
          List.of(),
          List.of(
              tooLarge(new Span(0, 1), "this text has more than %,d characters", MAX_CHARACTERS)));
    }
    CqlLexer lexer = new CqlLexer(CharStreams.fromString(text));
    Script script = new Script(new ArrayList<>(), new ArrayList<>());
    List<Token> tokens = new ArrayList<>();
    for (Token token : lexer.getAllTokens()) {
      if (token.getType() == CqlLexer.SEMICOLON) {
        script.add(tokens);
        tokens = new ArrayList<>();
      } else {
        tokens.add(token);
      }
    }
    script.add(tokens);
    return new Script(List.copyOf(script.statements), List.copyOf(script.errors));
  }

  private void add(List<Token> tokens) {
    try {
      if (!tokens.isEmpty() && errors.size() < MAX_ERRORS) {
        checkNesting(tokens);
        CqlParser.StatementContext statement = parse(tokens);
        checkChains(statement, 0);
        statements.add(new StatementBuilder().visit(statement));
      }
    } catch (TextException e) {
      errors.add(e);
    } catch (StackOverflowError e) {
      errors.add(
          new TextException(Tokens.span(tokens.get(0)), "this statement is nested too deeply"));
    }
  }

  private static void checkNesting(List<Token> tokens) {
    int depth = 0;
    int types = 0;
    String last = "";
    for (Token token : tokens) {
      String word = Tokens.upper(token);
      switch (word) {
        case "(", "[", "CASE" -> depth++;
        case ")", "]", "END" -> depth = Math.max(0, depth - 1);
        case "<" -> types += Set.of("ARRAY", "MAP", "ROW").contains(last) ? 1 : 0;
        case ">" -> types = Math.max(0, types - 1);
        default -> {}
      }
      last = word;
      if (depth + types > MAX_NESTING) {
        throw tooLarge(Tokens.span(token), "this is nested more than %,d deep", MAX_NESTING);
      }
    }
  }

  /** An operator makes a rule its own child, or adds a test to a value. */
  private static void checkChains(ParserRuleContext rule, int above) {
    int length =
        above + (rule instanceof CqlParser.NegationContext value ? value.test().size() : 0);
    if (length > MAX_CHAIN) {
      throw tooLarge(
          Tokens.span(rule.getStart()), "this has more than %,d operators in a row", MAX_CHAIN);
    }
    for (ParserRuleContext child : rule.getRuleContexts(ParserRuleContext.class)) {
      checkChains(child, length + (child.getRuleIndex() == rule.getRuleIndex() ? 1 : 0));
    }
  }

  private static TextException tooLarge(Span span, String message, int limit) {
    return new TextException(span, String.format(Locale.ROOT, message, limit));
  }

  /** The quick mode of prediction takes most statements; the full one judges the rest. */
  private static CqlParser.StatementContext parse(List<Token> tokens) {
    CqlParser parser = new CqlParser(new CommonTokenStream(new ListTokenSource(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    try {
      return parser.singleStatement().statement();
    } catch (ParseCancellationException quickFailed) {
      parser.reset();
      parser.getInterpreter().setPredictionMode(PredictionMode.LL);
      try {
        return parser.singleStatement().statement();
      } catch (ParseCancellationException e) {
        throw new Advice(tokens, (RecognitionException) requireNonNull(e.getCause())).explain();
      }
    }
  }
}
