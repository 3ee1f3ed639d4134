package io.millrace.grammar;

import static java.util.Objects.requireNonNull;

import io.millrace.grammar.parser.CqlLexer;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The statements of a text, and the first mistake in each of the others. */
public record Script(List<Statement> statements, List<TextException> errors) {
  /** The deepest that brackets, and CASEs, may be nested. */
  private static final int MAX_NESTING = 200;

  /** Trees are as deep as a chain of operators is long: the caller needs a deep stack. */
  public static Script parse(String text) {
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
      if (!tokens.isEmpty()) {
        checkNesting(tokens);
        statements.add(new StatementBuilder().visit(parse(tokens)));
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
    for (Token token : tokens) {
      switch (token.getText().toUpperCase(Locale.ROOT)) {
        case "(", "[", "CASE" -> depth++;
        case ")", "]", "END" -> depth = Math.max(0, depth - 1);
        default -> {}
      }
      if (depth > MAX_NESTING) {
        throw new TextException(
            Tokens.span(token), "this is nested more than " + MAX_NESTING + " deep");
      }
    }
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
