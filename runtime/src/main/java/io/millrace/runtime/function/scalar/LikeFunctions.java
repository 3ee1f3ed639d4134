package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.ScalarFunction;

/** LIKE, ILIKE and their ESCAPE clause. */
public final class LikeFunctions {
  private LikeFunctions() {}

  @ScalarFunction(
      value = "like",
      doc =
          "`text LIKE pattern`: `%` stands for any text, `_` for one character, and a backslash escapes.")
  public static boolean like(String text, LikePattern pattern) {
    return pattern.matches(text, false);
  }

  @ScalarFunction(value = "ilike", doc = "`text ILIKE pattern`: as LIKE, ignoring case.")
  public static boolean ilike(String text, LikePattern pattern) {
    return pattern.matches(text, true);
  }

  @ScalarFunction(
      value = "like_escape",
      doc = "`pattern ESCAPE escape`: the same pattern, with a backslash as its escape character.")
  public static String likeEscape(String pattern, String escape) {
    Failures.require(SubstringFunctions.length(escape) <= 1, "ESCAPE takes one character, or none");
    int mark = escape.isEmpty() ? -1 : escape.codePointAt(0);
    StringBuilder result = new StringBuilder();
    boolean escaped = false;
    for (int c : pattern.codePoints().toArray()) {
      boolean escapes = !escaped && c == mark;
      if (escapes || (!escaped && c == '\\')) {
        result.append('\\');
      }
      if (!escapes) {
        result.appendCodePoint(c);
      }
      escaped = escapes;
    }
    return result.toString();
  }
}
