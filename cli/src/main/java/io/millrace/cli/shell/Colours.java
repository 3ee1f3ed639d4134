package io.millrace.cli.shell;

import io.millrace.grammar.Lexeme;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Highlights CQL, over JLine's own marking of searches and of control characters. */
final class Colours extends DefaultHighlighter {
  private static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;

  @Override
  public AttributedString highlight(LineReader reader, String buffer) {
    AttributedString marked = super.highlight(reader, buffer);
    String text = marked.toString();
    if (Entry.isCommand(text)
        || reader.getSearchTerm() != null
        || reader.getRegionActive() != LineReader.RegionType.NONE) {
      return marked;
    }
    int[] points = text.codePoints().toArray();
    AttributedStringBuilder line = new AttributedStringBuilder();
    int end = 0;
    for (Lexeme word : Lexeme.of(text)) {
      gap(line, new String(points, end, word.span().start() - end));
      line.append(word.text(), style(word));
      end = word.span().end();
    }
    gap(line, new String(points, end, points.length - end));
    return line.toAttributedString();
  }

  /** Between words there are only spaces and comments. */
  private static void gap(AttributedStringBuilder line, String text) {
    line.append(text, text.isBlank() ? PLAIN : PLAIN.faint());
  }

  private static AttributedStyle style(Lexeme word) {
    return switch (word.kind()) {
      case RESERVED, KEYWORD -> PLAIN.bold();
      case STRING, UNFINISHED -> PLAIN.foreground(AttributedStyle.GREEN);
      case NUMBER, PARAMETER -> PLAIN.foreground(AttributedStyle.CYAN);
      case NAME, SYMBOL -> PLAIN;
    };
  }
}
