package io.millrace.runtime.text;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Users' text, made safe to show on one line of a terminal. */
public final class Printable {
  private static final int QUOTED_LENGTH = 60;

  private Printable() {}

  /** Spells out whatever would move the cursor, start an escape sequence or reorder the line. */
  public static String escape(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default -> {
          if (isControl(c)) {
            shown.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
          } else {
            shown.append(c);
          }
        }
      }
    }
    return shown.toString();
  }

  /** The start of the text, escaped, and followed by dots if there is more. */
  public static String shorten(String text, int length) {
    if (text.length() <= length) {
      return escape(text);
    }
    int end = Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length;
    return escape(text.substring(0, end)) + "...";
  }

  /** A value as a message cites it. */
  public static String quote(String text) {
    return "'" + shorten(text, QUOTED_LENGTH) + "'";
  }

  /** The start of a list of names, as a message shows it. */
  public static String list(Collection<String> names) {
    int most = 50;
    return names.stream().limit(most).map(Printable::quote).collect(joining(", "))
        + (names.size() > most ? ", ..." : "");
  }

  private static boolean isControl(char c) {
    boolean separatesOrEmbeds = c >= 0x2028 && c <= 0x202e;
    boolean isolates = c >= 0x2066 && c <= 0x2069;
    return Character.isISOControl(c) || separatesOrEmbeds || isolates;
  }
}
