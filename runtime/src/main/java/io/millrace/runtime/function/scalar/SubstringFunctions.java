package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.function.scalar.Failures.require;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.value.Ticks;
import java.util.ArrayList;
import java.util.List;

/** Finds and takes parts of text. Positions count code points, from 1. */
public final class SubstringFunctions {
  private SubstringFunctions() {}

  @ScalarFunction(
      value = {"length", "char_length", "character_length"},
      doc = "The number of characters, or of bytes in a VARBINARY.",
      neverFails = true)
  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  @ScalarFunction(
      value = {"substring", "substr"},
      doc =
          "The characters from a position on, or count of them; also `SUBSTRING(text FROM start FOR count)`.",
      neverFails = true)
  public static String substring(String text, long start) {
    return text.substring(index(text, Math.max(start, 1) - 1));
  }

  @ScalarFunction({"substring", "substr"})
  public static String substring(String text, long start, long count) {
    require(count >= 0, "the length of a substring cannot be negative");
    long end = Math.max(Ticks.plus(start, count), 1);
    return text.substring(index(text, Math.max(start, 1) - 1), index(text, end - 1));
  }

  @ScalarFunction(
      value = "left",
      doc = "The first count characters, or all but the last -count.",
      neverFails = true)
  public static String left(String text, long count) {
    return text.substring(0, index(text, count < 0 ? length(text) + count : count));
  }

  @ScalarFunction(
      value = "right",
      doc = "The last count characters, or all but the first -count.",
      neverFails = true)
  public static String right(String text, long count) {
    return text.substring(
        index(text, count < 0 ? -Math.max(count, -Long.MAX_VALUE) : length(text) - count));
  }

  @ScalarFunction(
      value = "overlay",
      doc = "Puts part in place of count characters from a position on, or of as many as it has.")
  public static String overlay(String text, String part, long start, long count) {
    return substring(text, 1, Math.max(start, 0) - 1)
        + part
        + substring(text, Arithmetic.add(start, count));
  }

  @ScalarFunction("overlay")
  public static String overlay(String text, String part, long start) {
    return overlay(text, part, start, length(part));
  }

  @ScalarFunction(
      value = "strpos",
      doc = "The position of the first occurrence of part, or 0; also `POSITION(part IN text)`.",
      neverFails = true)
  public static int strpos(String text, String part) {
    int at = text.indexOf(part);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1;
  }

  @ScalarFunction(
      value = "starts_with",
      doc = "Whether the text starts with the prefix.",
      neverFails = true)
  public static boolean startsWith(String text, String prefix) {
    return text.startsWith(prefix);
  }

  @ScalarFunction(
      value = "ends_with",
      doc = "Whether the text ends with the suffix.",
      neverFails = true)
  public static boolean endsWith(String text, String suffix) {
    return text.endsWith(suffix);
  }

  @ScalarFunction(
      value = {"btrim", "trim"},
      doc =
          "Removes spaces, or any of the characters, from both ends; also `TRIM(BOTH characters FROM text)`.",
      neverFails = true)
  public static String btrim(String text) {
    return btrim(text, " ");
  }

  @ScalarFunction(
      value = {"btrim", "trim"},
      neverFails = true)
  public static String btrim(String text, String characters) {
    return ltrim(rtrim(text, characters), characters);
  }

  @ScalarFunction(
      value = "ltrim",
      doc = "Removes spaces, or any of the characters, from the start.",
      neverFails = true)
  public static String ltrim(String text) {
    return ltrim(text, " ");
  }

  @ScalarFunction(value = "ltrim", neverFails = true)
  public static String ltrim(String text, String characters) {
    int start = 0;
    while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  @ScalarFunction(
      value = "rtrim",
      doc = "Removes spaces, or any of the characters, from the end.",
      neverFails = true)
  public static String rtrim(String text) {
    return rtrim(text, " ");
  }

  @ScalarFunction(value = "rtrim", neverFails = true)
  public static String rtrim(String text, String characters) {
    int end = text.length();
    while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  @ScalarFunction(
      value = "split_part",
      doc =
          "The nth field between separators, from the end if n is negative; empty if there is none.")
  public static String splitPart(String text, String separator, long n) {
    require(n != 0, "fields are numbered from 1, or back from -1");
    if (n < 0 || separator.isEmpty()) {
      List<String> fields = split(text, separator);
      long index = n > 0 ? n - 1 : fields.size() + n;
      return index >= 0 && index < fields.size() ? fields.get((int) index) : "";
    }
    int start = 0;
    int end = find(text, separator, 0);
    for (long field = 1; field < n; field++) {
      if (end < 0) {
        return "";
      }
      start = end + separator.length();
      end = find(text, separator, start);
    }
    return text.substring(start, end < 0 ? text.length() : end);
  }

  /** The search for one char is the cheaper to set up. */
  private static int find(String text, String part, int from) {
    return part.length() == 1 ? text.indexOf(part.charAt(0), from) : text.indexOf(part, from);
  }

  /** The fields between separators. An empty separator separates nothing. */
  static List<String> split(String text, String separator) {
    List<String> fields = new ArrayList<>();
    int start = 0;
    int end = separator.isEmpty() ? -1 : text.indexOf(separator);
    while (end >= 0) {
      fields.add(text.substring(start, end));
      start = end + separator.length();
      end = text.indexOf(separator, start);
    }
    fields.add(text.substring(start));
    return fields;
  }

  /** The index of the char after a number of code points, kept within the text. */
  static int index(String text, long codePoints) {
    int length = length(text);
    int kept = (int) Math.max(0, Math.min(length, codePoints));
    return length == text.length() ? kept : text.offsetByCodePoints(0, kept);
  }
}
