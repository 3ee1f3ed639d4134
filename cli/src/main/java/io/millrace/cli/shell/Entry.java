package io.millrace.cli.shell;

import io.millrace.grammar.Lexeme;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.Parser;

/** What has been typed at the prompt, with the word that ends at the cursor. */
record Entry(String line, int cursor, String word) implements CompletingParsedLine {
  static boolean isCommand(String line) {
    return line.stripLeading().startsWith(".");
  }

  /** Enter adds a line until the text is a command, is empty, or ends with a semicolon. */
  static Entry parse(String line, int cursor, Parser.ParseContext context) {
    List<Lexeme> words = isCommand(line) ? List.of() : Lexeme.of(line);
    if (context == Parser.ParseContext.ACCEPT_LINE
        && !words.isEmpty()
        && !words.getLast().is(";")) {
      throw new EOFError(-1, -1, "the statement has no semicolon", ";");
    }
    int start = cursor;
    while (start > 0 && Character.isUnicodeIdentifierPart(line.codePointBefore(start))) {
      start = line.offsetByCodePoints(start, -1);
    }
    return new Entry(
        line, cursor, line.substring(line.startsWith("\"", start - 1) ? start - 1 : start, cursor));
  }

  @Override
  public int wordCursor() {
    return word.length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word);
  }

  @Override
  public CharSequence escape(CharSequence candidate, boolean isComplete) {
    return candidate;
  }

  @Override
  public int rawWordCursor() {
    return word.length();
  }

  @Override
  public int rawWordLength() {
    return word.length();
  }
}
