package io.millrace.runtime.function.scalar;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Searches one text with the JDK's engine, which is many times as fast as RE2/J until it has to
 * backtrack. It may read each char only so often, and then gives up, so the time stays linear.
 */
final class QuickSearch implements CharSequence {
  /** The search is for RE2/J to make. */
  static final class GaveUp extends RuntimeException {
    private GaveUp() {
      super(null, null, false, false);
    }
  }

  private static final int READS_PER_CHAR = 32;

  /** A choice between branches that match nothing reads nothing, so such choices must be few. */
  private static final int MAX_CHOICES = 8;

  private static final String ESCAPE = "\\\\[dDwWtnr\\p{Punct}]";
  private static final String MEMBER = "(?:\\w-\\w|[ -~&&[^\\\\\\[\\]&-]]|&(?!&)|" + ESCAPE + ")";
  private static final String ATOM =
      "(?:[ -~&&[^\\\\\\[\\](){}*+?|^$]]|\\\\[sS]|" + ESCAPE + "|\\[\\^?+" + MEMBER + "++-?\\])";
  private static final String REPEAT = "(?:[*+?]|\\{[1-9]\\d?(?:,(?:[1-9]\\d?)?)?\\})\\??";

  /**
   * A piece that means the same to both engines. A repeated group is not one: they differ in what
   * it captures, and the JDK recurses for each turn.
   */
  private static final Pattern PIECE =
      Pattern.compile(ATOM + "(?:" + REPEAT + ")?|\\((?:\\?:)?|(?<choice>\\||\\)\\?)|\\)|\\^|\\$");

  private final String text;
  private final Matcher matcher;
  private long readsLeft;

  QuickSearch(Pattern pattern, String text) {
    this.text = text;
    readsLeft = READS_PER_CHAR * (text.length() + 1L);
    matcher = pattern.matcher(this);
  }

  /** The JDK's form of a valid RE2 pattern in which a dot matches all; null if it is not simple. */
  static @Nullable Pattern translate(String source) {
    StringBuilder translation = new StringBuilder();
    Matcher piece = PIECE.matcher(source);
    int choices = 0;
    for (int at = 0; at < source.length(); at = piece.end()) {
      if (!piece.region(at, source.length()).lookingAt()
          || (piece.group("choice") != null && ++choices > MAX_CHOICES)) {
        return null;
      }
      translation.append(respelled(piece.group()));
    }
    return Pattern.compile(translation.toString(), Pattern.DOTALL);
  }

  /** To the JDK, $ also fits before a last line break, and \s also fits a vertical tab. */
  private static String respelled(String piece) {
    if (piece.startsWith("\\s") || piece.startsWith("\\S")) {
      return (piece.charAt(1) == 's' ? "[" : "[^") + "\t\n\f\r ]" + piece.substring(2);
    }
    return piece.equals("$") ? "\\z" : piece;
  }

  Regex.@Nullable Match find(int from) {
    return matcher.find(from)
        ? Regex.Match.of(matcher.start(), matcher.end(), matcher.groupCount(), matcher::group)
        : null;
  }

  /** The JDK can start a match in the middle of a surrogate pair. */
  @Override
  public char charAt(int index) {
    char next = text.charAt(index);
    if (--readsLeft < 0 || Character.isSurrogate(next)) {
      throw new GaveUp();
    }
    return next;
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public String subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
