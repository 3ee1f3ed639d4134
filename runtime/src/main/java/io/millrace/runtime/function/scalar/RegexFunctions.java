package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.scalar.Regex.Match;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Regular expressions. */
public final class RegexFunctions {
  private RegexFunctions() {}

  @ScalarFunction(
      value = "regexp_like",
      doc = "Whether the pattern occurs in the text; also `text ~ pattern`.")
  public static boolean like(String text, Regex pattern) {
    return pattern.occursIn(text);
  }

  @ScalarFunction("regexp_like")
  public static boolean like(String text, Regex pattern, String flags) {
    return like(text, pattern.with(flags));
  }

  @ScalarFunction(value = "regexp_count", doc = "The number of matches.")
  public static int count(String text, Regex pattern) {
    int count = 0;
    for (var _ : pattern.all(text)) {
      count++;
    }
    return count;
  }

  @ScalarFunction(value = "regexp_instr", doc = "The position of the first match, or 0.")
  public static int position(String text, Regex pattern) {
    Match match = pattern.first(text);
    return match == null ? 0 : text.codePointCount(0, match.start()) + 1;
  }

  @ScalarFunction(value = "regexp_substr", doc = "The first match, or NULL.")
  public static @Nullable String substr(String text, Regex pattern) {
    Match match = pattern.first(text);
    return match == null ? null : match.groups().get(0);
  }

  @ScalarFunction("substring")
  public static @Nullable String substring(String text, Regex pattern) {
    List<@Nullable String> groups = match(text, pattern);
    return groups == null ? null : groups.get(0);
  }

  @ScalarFunction(
      value = "regexp_match",
      doc =
          "The groups of the first match, or the whole of it if there are none; NULL if there is no match.")
  public static @Nullable List<@Nullable String> match(String text, Regex pattern) {
    Match match = pattern.first(text);
    if (match == null) {
      return null;
    }
    int size = match.groups().size();
    return Collections.unmodifiableList(match.groups().subList(size == 1 ? 0 : 1, size));
  }

  @ScalarFunction("regexp_match")
  public static @Nullable List<@Nullable String> match(String text, Regex pattern, String flags) {
    return match(text, pattern.with(flags));
  }

  @ScalarFunction(
      value = "regexp_replace",
      doc =
          "Replaces the first match, or with the flag `g` every one; `\\1` to `\\9` stand for its groups and `\\&` for all of it.")
  public static String replace(String text, Regex pattern, String replacement) {
    return replace(text, pattern, replacement, false);
  }

  @ScalarFunction("regexp_replace")
  public static String replace(String text, Regex pattern, String replacement, String flags) {
    return replace(text, pattern.with(flags), replacement, flags.contains("g"));
  }

  private static String replace(String text, Regex pattern, String replacement, boolean global) {
    LimitedText result = new LimitedText();
    int copied = 0;
    for (Match match : pattern.all(text)) {
      result.append(text.substring(copied, match.start()));
      expand(replacement, match.groups(), result);
      copied = match.end();
      if (!global) {
        break;
      }
    }
    return result.append(text.substring(copied)).toString();
  }

  @ScalarFunction(value = "regexp_split_to_array", doc = "The fields between matches.")
  public static List<String> split(String text, Regex pattern) {
    List<String> fields = new ArrayList<>();
    int start = 0;
    for (Match match : pattern.all(text)) {
      if (match.end() > start && match.start() < text.length()) {
        fields.add(text.substring(start, match.start()));
        start = match.end();
      }
    }
    fields.add(text.substring(start));
    return Collections.unmodifiableList(fields);
  }

  @ScalarFunction("regexp_split_to_array")
  public static List<String> split(String text, Regex pattern, String flags) {
    return split(text, pattern.with(flags));
  }

  private static void expand(
      String replacement, List<@Nullable String> groups, LimitedText result) {
    int copied = 0;
    int at = replacement.indexOf('\\');
    while (at >= 0 && at + 1 < replacement.length()) {
      char next = replacement.charAt(at + 1);
      int group = "&123456789".indexOf(next);
      if (group >= 0 || next == '\\') {
        result.append(replacement.substring(copied, at));
        result.append(group < 0 ? "\\" : group < groups.size() ? groups.get(group) : null);
        copied = at + 2;
      }
      at = replacement.indexOf('\\', at + 2);
    }
    result.append(replacement.substring(copied));
  }
}
