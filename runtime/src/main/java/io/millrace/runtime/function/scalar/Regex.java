package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax. A search takes time linear in the text. */
@Prepared
public final class Regex {
  private final Pattern pattern;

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
    return pattern.matcher(text).find();
  }

  @Nullable Match first(String text) {
    return find(pattern.matcher(text), 0);
  }

  /** The matches from left to right, each found when it is asked for. */
  Iterable<Match> all(String text) {
    return () -> {
      Matcher matcher = pattern.matcher(text);
      return Stream.iterate(find(matcher, 0), Objects::nonNull, last -> next(matcher, text, last))
          .iterator();
    };
  }

  private static @Nullable Match next(Matcher matcher, String text, Match last) {
    if (last.start < last.end) {
      return find(matcher, last.end);
    }
    return last.end == text.length() ? null : find(matcher, text.offsetByCodePoints(last.end, 1));
  }

  private static @Nullable Match find(Matcher matcher, int from) {
    if (!matcher.find(from)) {
      return null;
    }
    List<@Nullable String> groups = new ArrayList<>();
    for (int i = 0; i <= matcher.groupCount(); i++) {
      groups.add(matcher.group(i));
    }
    return new Match(matcher.start(), matcher.end(), groups);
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
