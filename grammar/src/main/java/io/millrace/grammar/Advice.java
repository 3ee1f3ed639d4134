package io.millrace.grammar;

import io.millrace.grammar.parser.CqlLexer;
import io.millrace.grammar.tree.Spelling;
import io.millrace.grammar.tree.TextException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;

/** Says in plain words why a statement does not parse, and what was likely meant. */
final class Advice {
  private static final List<String> COMMON_KEYWORDS =
      List.of(
          "SELECT",
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "CREATE",
          "STREAM",
          "QUERY",
          "VIEW",
          "RANGE",
          "SLIDE",
          "MATCH_RECOGNIZE",
          "MEASURES",
          "PATTERN",
          "DEFINE",
          "TUMBLE",
          "SESSION",
          "WITHIN",
          "ROWS",
          "PARTITION",
          "JOIN",
          "LATENESS",
          "ISTREAM",
          "RSTREAM",
          "SECONDS",
          "MINUTES",
          "HOURS",
          "DAYS",
          "MILLISECONDS",
          "DISTINCT",
          "BETWEEN");

  private static final int MOST_LISTED = 6;

  private final List<Token> tokens;
  private final RecognitionException cause;

  /** The place of the token that does not fit; one past the last at the end of the statement. */
  private final int at;

  Advice(List<Token> tokens, RecognitionException cause) {
    this.tokens = tokens;
    this.cause = cause;
    at = Math.min(tokens.size(), cause.getOffendingToken().getTokenIndex());
  }

  TextException explain() {
    return Habits.around(tokens, at).orElseGet(this::slip);
  }

  private TextException slip() {
    if (at < tokens.size() && tokens.get(at).getType() >= CqlLexer.OPEN_COMMENT) {
      return error(at, stray(word(at)));
    }
    for (int i : new int[] {at, at - 1}) {
      if (i >= 0 && i < tokens.size() && tokens.get(i).getType() == CqlLexer.NAME) {
        Optional<String> meant = Spelling.closest(word(i), COMMON_KEYWORDS);
        if (meant.isPresent()) {
          return error(i, unexpected(i) + "; did you mean " + meant.get() + "?");
        }
      }
    }
    return error(Math.min(at, tokens.size() - 1), unexpected(at) + hint());
  }

  private static String stray(String text) {
    return switch (text.startsWith("/*") ? "/*" : text) {
      case "'" -> "this string has no closing quote";
      case "\"" -> "this quoted name is empty, or has no closing quote";
      case "/*" -> "this comment has no closing */";
      case "`" -> "names take \"double quotes\", not backticks";
      case "‘", "’", "“", "”" -> "this is a typographic quote; strings take ' and names take \"";
      case "&" -> "unexpected `&`; write AND";
      default -> "unexpected character U+%04X".formatted(text.codePointAt(0));
    };
  }

  private String unexpected(int index) {
    return index == tokens.size()
        ? "the statement ends too soon"
        : "unexpected `" + tokens.get(index).getText() + "`";
  }

  private String hint() {
    List<String> expected = expected();
    if (word(at).equals("CREATE") || (word(at).equals("SELECT") && !word(at - 1).equals("("))) {
      return "; is a `;` missing before it?";
    } else if (word(at - 1).equals(",") && Set.of("FROM", ")", "").contains(word(at))) {
      return "; remove the comma before it";
    } else if (at == tokens.size() && unclosed("(", ")")) {
      return "; a `)` is missing";
    } else if (unclosed("CASE", "END") && Set.of("FROM", "AS", ",", ")", "").contains(word(at))) {
      return "; the END of a CASE is missing";
    } else if (unclosed("[", "]") && !word(at - 1).equals("BY")) {
      return "; a window is written like [RANGE 5 MINUTES SLIDE 1 MINUTE] or [PARTITION BY k ROWS 3]";
    } else if (at == 0) {
      return "; a statement begins with CREATE, SELECT, ISTREAM, DSTREAM, RSTREAM, WITH or SET";
    } else if (isReserved(at) && Set.of(",", "(", "SELECT", "AS").contains(word(at - 1))) {
      return "; if it is a name, write it in \"double quotes\"";
    } else if (!expected.isEmpty() && expected.size() <= MOST_LISTED) {
      return "; expected " + String.join(" or ", expected);
    }
    return " after `" + tokens.get(at - 1).getText() + "`";
  }

  /** Where the parser had to look ahead, it knows only what could begin the construct. */
  private List<String> expected() {
    if (cause instanceof NoViableAltException choice
        && choice.getStartToken().getTokenIndex() < at) {
      return List.of();
    }
    return cause.getExpectedTokens().toList().stream().map(Advice::describe).toList();
  }

  private static String describe(int type) {
    String literal = CqlLexer.VOCABULARY.getLiteralName(type);
    if (literal != null) {
      return "`" + literal.substring(1, literal.length() - 1) + "`";
    }
    return type == Token.EOF
        ? "`;`"
        : "a "
            + CqlLexer.VOCABULARY.getSymbolicName(type).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private boolean isReserved(int index) {
    return word(index).matches("[A-Z]+") && tokens.get(index).getType() < CqlLexer.UNIT;
  }

  private boolean unclosed(String open, String close) {
    return IntStream.range(0, at)
            .map(i -> word(i).equals(open) ? 1 : word(i).equals(close) ? -1 : 0)
            .sum()
        > 0;
  }

  private String word(int index) {
    return index < 0 || index >= tokens.size()
        ? ""
        : tokens.get(index).getText().toUpperCase(Locale.ROOT);
  }

  private TextException error(int index, String message) {
    return new TextException(Tokens.span(tokens.get(index)), message);
  }
}
