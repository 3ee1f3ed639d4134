package io.millrace.cli.lsp;

import io.millrace.api.Diagnostic;
import io.millrace.cli.assist.Assistant;
import io.millrace.grammar.tree.Span;
import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.jspecify.annotations.Nullable;

/** One version of a text. The protocol counts UTF-16 units, and the compiler code points. */
final class Document {
  private static final Pattern LINE_END = Pattern.compile("\r\n|[\r\n]");

  final String text;
  final int version;
  private final int[] lineStarts;
  private @Nullable Assistant assistant;

  Document(String text, int version) {
    this.text = text;
    this.version = version;
    lineStarts =
        IntStream.concat(
                IntStream.of(0), LINE_END.matcher(text).results().mapToInt(MatchResult::end))
            .toArray();
  }

  Assistant assistant() {
    if (assistant == null) {
      assistant = new Assistant(text);
    }
    return assistant;
  }

  /** A position past the end of its line is at that end. */
  int offset(Position position) {
    int at =
        position.getLine() < lineStarts.length
            ? lineStarts[Math.max(0, position.getLine())]
            : text.length();
    for (int left = position.getCharacter();
        left > 0 && at < text.length() && "\r\n".indexOf(text.charAt(at)) < 0;
        left--) {
      at++;
    }
    return text.codePointCount(0, at);
  }

  Range range(Span span) {
    return new Range(position(span.start()), position(span.end()));
  }

  private Position position(int offset) {
    int at = text.offsetByCodePoints(0, offset);
    int found = Arrays.binarySearch(lineStarts, at);
    int line = found >= 0 ? found : -found - 2;
    return new Position(line, at - lineStarts[line]);
  }

  /** The compiler's columns leave out a byte-order mark. */
  Range range(Diagnostic found) {
    String line = found.sourceLine();
    int mark = found.line() == 1 && text.startsWith("\uFEFF") && !line.startsWith("\uFEFF") ? 1 : 0;
    int start = line.offsetByCodePoints(0, found.column() - 1);
    int end = line.offsetByCodePoints(start, Math.max(0, found.length()));
    return new Range(
        new Position(found.line() - 1, mark + start), new Position(found.line() - 1, mark + end));
  }
}
