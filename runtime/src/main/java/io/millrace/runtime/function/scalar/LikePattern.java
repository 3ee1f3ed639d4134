package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.Prepared;

/** A pattern of LIKE. Only the last {@code %} is ever tried again, so a match costs O(n m). */
@Prepared
public final class LikePattern {
  private static final int ANY = -1;
  private static final int ONE = -2;
  private static final int END = -3;

  /** Code points, ANY and ONE, and then END. */
  private final int[] steps;

  public LikePattern(String pattern) {
    int[] written = pattern.codePoints().toArray();
    steps = new int[written.length + 1];
    int count = 0;
    boolean escaped = false;
    for (int c : written) {
      if (escaped || c != '\\') {
        steps[count++] = escaped ? c : c == '%' ? ANY : c == '_' ? ONE : c;
      }
      escaped = !escaped && c == '\\';
    }
    Failures.require(!escaped, "a LIKE pattern cannot end with its escape character");
    steps[count] = END;
  }

  boolean matches(String text, boolean ignoresCase) {
    int step = 0;
    int at = 0;
    int retryStep = -1;
    int retryAt = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (steps[step] == ANY) {
        retryStep = ++step;
        retryAt = at;
        if (steps[step] == END) {
          return true;
        }
      } else if (fits(steps[step], c, ignoresCase)) {
        step++;
        at += Character.charCount(c);
      } else if (retryStep >= 0) {
        retryAt += Character.charCount(text.codePointAt(retryAt));
        step = retryStep;
        at = retryAt;
      } else {
        return false;
      }
    }
    while (steps[step] == ANY) {
      step++;
    }
    return steps[step] == END;
  }

  private static boolean fits(int step, int c, boolean ignoresCase) {
    return step == c
        || step == ONE
        || (ignoresCase && step >= 0 && Character.toLowerCase(step) == Character.toLowerCase(c));
  }
}
