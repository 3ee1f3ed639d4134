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
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax. A search takes time linear in the text. */
@Prepared
public final class Regex {
  /** The JDK's engine recurses for each piece of a pattern. */
  private static final int MAX_QUICK_LENGTH = 200;

  private final Pattern pattern;
  private final java.util.regex.@Nullable Pattern quickPattern;

  /** The flags last asked for, which at one call site seldom change. */
  private @Nullable Variant variant;

  private record Variant(String flags, Regex regex) {}

  /** Where a match starts and ends, in chars, and the whole of it followed by its groups. */
  record Match(int start, int end, List<@Nullable String> groups) {
    static Match of(int start, int end, int groupCount, IntFunction<@Nullable String> group) {
      List<@Nullable String> groups = new ArrayList<>(groupCount + 1);
      for (int i = 0; i <= groupCount; i++) {
        groups.add(group.apply(i));
      }
      return new Match(start, end, groups);
    }
  }

  /** Finds the matches in one text. */
  private final class Search {
    private final String text;
    private @Nullable QuickSearch quick;
    private @Nullable Matcher matcher;

    Search(String text) {
      this.text = text;
      quick = quickPattern == null ? null : new QuickSearch(quickPattern, text);
    }

    @Nullable Match find(int from) {
      if (quick != null) {
        try {
          return quick.find(from);
        } catch (QuickSearch.GaveUp e) {
          quick = null;
        }
      }
      matcher = matcher == null ? pattern.matcher(text) : matcher;
      return matcher.find(from)
          ? Match.of(matcher.start(), matcher.end(), matcher.groupCount(), matcher::group)
          : null;
    }

    @Nullable Match after(Match last) {
      if (last.start < last.end) {
        return find(last.end);
      }
      return last.end == text.length() ? null : find(text.offsetByCodePoints(last.end, 1));
    }
  }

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
    quickPattern =
        flags == Pattern.DOTALL && source.length() <= MAX_QUICK_LENGTH
            ? QuickSearch.translate(source)
            : null;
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
    return quickPattern == null ? pattern.matcher(text).find() : first(text) != null;
  }

  @Nullable Match first(String text) {
    return new Search(text).find(0);
  }

  /** The matches from left to right, each found when it is asked for. */
  Iterable<Match> all(String text) {
    return () -> {
      Search search = new Search(text);
      return Stream.iterate(search.find(0), Objects::nonNull, search::after).iterator();
    };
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
