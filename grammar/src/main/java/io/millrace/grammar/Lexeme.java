package io.millrace.grammar;

import io.millrace.grammar.parser.CqlLexer;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** A word or a symbol, for tools that work on text that may not parse. Comments are left out. */
public record Lexeme(Kind kind, Span span, String text) {
  public enum Kind {
    RESERVED,
    /** A keyword that can also be a name. */
    KEYWORD,
    NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    /** A string or a comment that is still open at the end of the text. */
    UNFINISHED
  }

  private static final IntervalSet UNRESERVED =
      CqlParser._ATN.nextTokens(CqlParser._ATN.ruleToStartState[CqlParser.RULE_keyword]);

  public static List<Lexeme> of(String text) {
    List<Lexeme> lexemes = new ArrayList<>();
    for (Token token : new CqlLexer(CharStreams.fromString(text)).getAllTokens()) {
      int start = token.getStartIndex();
      if (token.getType() == CqlLexer.OPEN_COMMENT || token.getText().equals("'")) {
        Span rest = new Span(start, text.codePointCount(0, text.length()));
        lexemes.add(
            new Lexeme(Kind.UNFINISHED, rest, text.substring(text.offsetByCodePoints(0, start))));
        break;
      }
      lexemes.add(new Lexeme(kindOf(token), Tokens.span(token), token.getText()));
    }
    return lexemes;
  }

  private static Kind kindOf(Token token) {
    return switch (token.getType()) {
      case CqlLexer.NAME, CqlLexer.QUOTED_NAME -> Kind.NAME;
      case CqlLexer.STRING, CqlLexer.BINARY -> Kind.STRING;
      case CqlLexer.NUMBER -> Kind.NUMBER;
      case CqlLexer.PARAMETER -> Kind.PARAMETER;
      case CqlLexer.UNIT -> Kind.KEYWORD;
      default ->
          UNRESERVED.contains(token.getType())
              ? Kind.KEYWORD
              : Character.isLetter(token.getText().charAt(0)) ? Kind.RESERVED : Kind.SYMBOL;
    };
  }

  /** Every keyword of the grammar, in capitals, with the units in the plural. */
  public static List<String> keywords() {
    return Stream.concat(
            IntStream.range(1, CqlLexer.UNIT)
                .mapToObj(type -> CqlLexer.VOCABULARY.getDisplayName(type).replace("'", ""))
                .filter(word -> word.matches("[A-Z_]+")),
            Stream.of(
                "NANOSECONDS MICROSECONDS MILLISECONDS SECONDS MINUTES HOURS DAYS WEEKS MONTHS YEARS"
                    .split(" ")))
        .sorted()
        .toList();
  }

  /** The name as a statement must spell it: in quotes, unless it is a plain word. */
  public static String spell(String name) {
    List<Lexeme> read = of(name);
    boolean isPlain = read.size() == 1 && read.get(0).isName() && read.get(0).name().equals(name);
    return isPlain ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  public boolean isName() {
    return kind == Kind.NAME || kind == Kind.KEYWORD;
  }

  /** The text without the quotes of a name. */
  public String name() {
    return kind == Kind.NAME && text.startsWith("\"") ? Tokens.unquote(text) : text;
  }

  public boolean is(String word) {
    return text.equalsIgnoreCase(word);
  }

  public boolean names(String name) {
    return isName() && name().equalsIgnoreCase(name);
  }
}
