package io.millrace.runtime.function.scalar;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses a regular expression that RE2/J would exhaust the heap or the stack on: it writes out
 * counted repeats, nested ones too, and recurses over choices, groups and anchors. Syntax is left
 * to RE2/J.
 */
final class RegexSize {
  private static final int MAX_STEPS = 10_000;
  private static final int MAX_CHOICES = 1_000;
  private static final int MAX_DEPTH = 100;
  private static final Set<String> ANCHORS = Set.of("^", "$", "\\A", "\\z", "\\b", "\\B");

  /** A counted repeat, quoted text, an escape, a class, or any other one character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\{(\\d{1,4})(,\\d{0,4})?}|\\\\Q.*?(?:\\\\E|$)|\\\\[pPx]\\{[^}]*+}|\\\\."
              + "|\\[\\^?+]?+(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]|.",
          Pattern.DOTALL);

  private record Size(long steps, long choices) {
    static final Size NONE = new Size(0, 0);
    static final Size CHOICE = new Size(0, 1);

    Size {
      Failures.require(
          steps <= MAX_STEPS && choices <= MAX_CHOICES,
          "with its repeats written out, a regular expression has at most 10,000 steps and 1,000 choices, groups and anchors");
    }

    Size plus(Size other) {
      return new Size(steps + other.steps, choices + other.choices);
    }
  }

  private final Matcher token;

  private RegexSize(String source) {
    token = TOKEN.matcher(source);
  }

  static void check(String source) {
    Failures.require(
        source.length() <= MAX_STEPS, "a regular expression has at most 10,000 characters");
    new RegexSize(source).group(0);
  }

  private Size group(int depth) {
    Failures.require(depth <= MAX_DEPTH, "a regular expression nests at most 100 deep");
    Size before = Size.NONE;
    Size last = Size.NONE;
    while (token.find() && !token.group().equals(")")) {
      String text = token.group();
      if (token.group(1) != null) {
        last = repeat(last);
      } else if (text.length() == 1 && "*+?|".contains(text)) {
        last = last.plus(Size.CHOICE);
      } else {
        before = before.plus(last);
        last = text.equals("(") ? group(depth + 1).plus(Size.CHOICE) : atom(text);
      }
    }
    return before.plus(last);
  }

  private static Size atom(String text) {
    return ANCHORS.contains(text)
        ? Size.CHOICE
        : new Size(text.startsWith("\\Q") ? text.length() : 1, 0);
  }

  private Size repeat(Size once) {
    int least = Integer.parseInt(token.group(1));
    String upper = token.group(2);
    int most =
        upper == null
            ? least
            : upper.length() == 1 ? least + 1 : Integer.parseInt(upper.substring(1));
    int times = Math.max(most, 1);
    return new Size(once.steps * times, once.choices * times + Math.max(most - least, 0));
  }
}
