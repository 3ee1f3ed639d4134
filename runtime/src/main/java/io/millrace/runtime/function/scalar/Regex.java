package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax. A search takes time linear in the text. */
@Prepared
public final class Regex {
  private final Pattern pattern;
  private final @Nullable Backtracker quick;

  /** The flags last asked for, which at one call site seldom change. */
  private @Nullable Variant variant;

  private record Variant(String flags, Regex regex) {}

  /** Where a match starts and ends, in chars, and the whole of it followed by its groups. */
  record Match(int start, int end, List<@Nullable String> groups) {}

  public Regex(String source) {
    this(source, Pattern.DOTALL);
  }

  private Regex(String source, int flags) {
    RegexSize.check(source);
    try {
      pattern = Pattern.compile(source, flags);
    } catch (PatternSyntaxException e) {
      throw new ValueException(
          quote(source)
              + " is not a regular expression: "
              + e.getDescription()
              + " at "
              + quote(e.getPattern()));
    }
    quick = flags == Pattern.DOTALL ? RegexSteps.compile(source) : null;
  }

  /** Takes PostgreSQL's flags; {@code g} is the caller's business. */
  Regex with(String flags) {
    Variant known = variant;
    if (known == null || !known.flags.equals(flags)) {
      known = new Variant(flags, new Regex(pattern.pattern(), parse(flags)));
      variant = known;
    }
    return known.regex;
  }

  boolean occursIn(String text) {
    return (quick != null && quick.suits(text))
        ? quick.find(text, 0) != null
        : pattern.matcher(text).find();
  }

  @Nullable Match first(String text) {
    return find(text, 0);
  }

  /** The matches from left to right, each found when it is asked for. */
  Iterable<Match> all(String text) {
    return () -> Stream.iterate(first(text), Objects::nonNull, last -> next(text, last)).iterator();
  }

  private @Nullable Match next(String text, Match last) {
    if (last.start < last.end) {
      return find(text, last.end);
    }
    return last.end == text.length() ? null : find(text, text.offsetByCodePoints(last.end, 1));
  }

  private @Nullable Match find(String text, int from) {
    int[] marks =
        quick != null && quick.suits(text)
            ? quick.find(text, from)
            : marks(pattern.matcher(text), from);
    if (marks == null) {
      return null;
    }
    List<@Nullable String> groups = new ArrayList<>(marks.length / 2);
    for (int i = 0; i < marks.length; i += 2) {
      groups.add(marks[i] < 0 ? null : text.substring(marks[i], marks[i + 1]));
    }
    return new Match(marks[0], marks[1], groups);
  }

  /** As {@link Backtracker#find}. */
  static int @Nullable [] marks(Matcher matcher, int from) {
    if (!matcher.find(from)) {
      return null;
    }
    int[] marks = new int[2 * matcher.groupCount() + 2];
    Arrays.setAll(marks, i -> i % 2 == 0 ? matcher.start(i / 2) : matcher.end(i / 2));
    return marks;
  }

  private static int parse(String flags) {
    int bits = Pattern.DOTALL;
    for (int i = 0; i < flags.length(); i++) {
      bits =
          switch (flags.charAt(i)) {
            case 'g' -> bits;
            case 'i' -> bits | Pattern.CASE_INSENSITIVE;
            case 'c' -> bits & ~Pattern.CASE_INSENSITIVE;
            case 'm', 'n' -> (bits & ~Pattern.DOTALL) | Pattern.MULTILINE;
            case 's' -> (bits & ~Pattern.MULTILINE) | Pattern.DOTALL;
            default ->
                throw new ValueException(
                    quote(flags)
                        + " are not flags of a regular expression; use g, i, c, m, n and s");
          };
    }
    return bits;
  }
}
