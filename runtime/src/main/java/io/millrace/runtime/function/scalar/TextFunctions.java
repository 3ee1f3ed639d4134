package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.function.scalar.Limits.checkCharacters;
import static io.millrace.runtime.function.scalar.SubstringFunctions.left;
import static io.millrace.runtime.function.scalar.SubstringFunctions.length;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.value.ValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds and changes text. Case is mapped one code point at a time, the same in every locale. */
public final class TextFunctions {
  private TextFunctions() {}

  @ScalarFunction(value = "||", doc = "Joins text, bytes or arrays.", neverFails = true)
  public static String join(String a, String b) {
    return a.concat(b);
  }

  @ScalarFunction(value = "concat", doc = "Joins the parts that are not NULL.", neverFails = true)
  public static String concat(@Nullable String... parts) {
    return concatWs("", parts);
  }

  @ScalarFunction(
      value = "concat_ws",
      doc = "Joins the parts that are not NULL, with a separator between them.",
      neverFails = true)
  public static String concatWs(String separator, @Nullable String... parts) {
    StringJoiner joined = new StringJoiner(separator);
    for (String part : parts) {
      if (part != null) {
        joined.add(part);
      }
    }
    return joined.toString();
  }

  @ScalarFunction(value = "lower", doc = "The text in lower case.", neverFails = true)
  public static String lower(String text) {
    return isAscii(text) ? text.toLowerCase(Locale.ROOT) : map(text, Character::toLowerCase);
  }

  @ScalarFunction(value = "upper", doc = "The text in upper case.", neverFails = true)
  public static String upper(String text) {
    return isAscii(text) ? text.toUpperCase(Locale.ROOT) : map(text, Character::toUpperCase);
  }

  @ScalarFunction(
      value = "initcap",
      doc = "Each word with its first letter in upper case and the rest in lower.",
      neverFails = true)
  public static String initcap(String text) {
    StringBuilder result = new StringBuilder(text.length());
    boolean inWord = false;
    for (int c : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toUpperCase(c));
      inWord = Character.isLetterOrDigit(c);
    }
    return result.toString();
  }

  @ScalarFunction(value = "reverse", doc = "The characters from last to first.", neverFails = true)
  public static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  @ScalarFunction(value = "repeat", doc = "The text, count times over.")
  public static String repeat(String text, long count) {
    int times = (int) Math.max(0, Math.min(count, Integer.MAX_VALUE));
    checkCharacters((long) length(text) * times);
    return text.repeat(times);
  }

  @ScalarFunction(
      value = "lpad",
      doc = "Fills on the left, with spaces unless told, or cuts off on the right, to a length.")
  public static String lpad(String text, long length, String fill) {
    return padding(text, length, fill) + left(text, Math.max(length, 0));
  }

  @ScalarFunction("lpad")
  public static String lpad(String text, long length) {
    return lpad(text, length, " ");
  }

  @ScalarFunction(
      value = "rpad",
      doc = "Fills on the right, with spaces unless told, or cuts off, to a length.")
  public static String rpad(String text, long length, String fill) {
    return left(text, Math.max(length, 0)) + padding(text, length, fill);
  }

  @ScalarFunction("rpad")
  public static String rpad(String text, long length) {
    return rpad(text, length, " ");
  }

  @ScalarFunction(value = "replace", doc = "Replaces every occurrence of part.")
  public static String replace(String text, String part, String replacement) {
    if (!part.isEmpty() && length(replacement) <= length(part)) {
      return text.replace(part, replacement);
    }
    List<String> kept = SubstringFunctions.split(text, part);
    long growth = (kept.size() - 1L) * (length(replacement) - length(part));
    if (growth > 0) {
      checkCharacters(length(text) + growth);
    }
    return kept.size() == 1 ? text : String.join(replacement, kept);
  }

  @ScalarFunction(
      value = "translate",
      doc =
          "Replaces each character of old by the one at its place in replacements, or by nothing.",
      neverFails = true)
  public static String translate(String text, String old, String replacements) {
    int[] from = old.codePoints().toArray();
    int[] to = replacements.codePoints().toArray();
    Map<Integer, Integer> table = new HashMap<>();
    for (int i = 0; i < from.length; i++) {
      table.putIfAbsent(from[i], i < to.length ? to[i] : -1);
    }
    return map(text, c -> table.getOrDefault(c, c));
  }

  @ScalarFunction(
      value = "ascii",
      doc = "The code point of the first character, or 0.",
      neverFails = true)
  public static int ascii(String text) {
    return text.isEmpty() ? 0 : text.codePointAt(0);
  }

  @ScalarFunction(value = "chr", doc = "The character with a code point.")
  public static String chr(long code) {
    boolean isSurrogate = code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE;
    if (code <= 0 || code > Character.MAX_CODE_POINT || isSurrogate) {
      throw new ValueException(code + " is not the code point of a character");
    }
    return Character.toString((int) code);
  }

  private static String padding(String text, long length, String fill) {
    if (fill.isEmpty() || length <= length(text)) {
      return "";
    }
    int missing = checkCharacters(length) - length(text);
    return fill.repeat(missing / length(fill)) + left(fill, missing % length(fill));
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }

  /** Leaves out the code points that are mapped to a negative number. */
  private static String map(String text, IntUnaryOperator mapping) {
    int[] mapped = text.codePoints().map(mapping).filter(c -> c >= 0).toArray();
    return new String(mapped, 0, mapped.length);
  }
}
