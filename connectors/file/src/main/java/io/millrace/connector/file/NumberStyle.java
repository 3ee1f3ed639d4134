package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.value.ValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a file writes numbers: the options {@code decimal} and {@code grouping}. */
final class NumberStyle {
  static final char NO_GROUPING = 0;

  private static final String TYPOGRAPHIC_MINUS = "\u2212";

  /** The styles that inference tries, the likeliest first. */
  static final List<NumberStyle> COMMON =
      Stream.of(".\0", ",\0", ".,", ",.", ". ", ", ", ".'")
          .map(marks -> new NumberStyle(marks.charAt(0), marks.charAt(1)))
          .toList();

  private final char decimal;
  private final char grouping;
  private final boolean isPlain;
  private final Pattern separator;
  private final Pattern grouped;

  NumberStyle(char decimal, char grouping) {
    this.decimal = decimal;
    this.grouping = grouping;
    isPlain = decimal == '.' && grouping == NO_GROUPING;
    String mark = grouping == ' ' ? "\\h" : Pattern.quote(String.valueOf(grouping));
    separator = Pattern.compile(mark);
    // Groups of three, or India's groups of two before the last three.
    grouped =
        Pattern.compile(
            "[-+]?[1-9]\\d{0,2}(?:%s\\d{2,3}){0,20}%s\\d{3}(?:%s\\d*)?"
                .formatted(mark, mark, Pattern.quote(String.valueOf(decimal))));
  }

  char decimal() {
    return decimal;
  }

  /** The options that ask for this style. */
  Map<String, String> options() {
    Map<String, String> options = new HashMap<>();
    if (decimal != '.') {
      options.put("decimal", String.valueOf(decimal));
    }
    if (grouping != NO_GROUPING) {
      options.put("grouping", String.valueOf(grouping));
    }
    return options;
  }

  /** Whether {@link #plain} is sure to leave a text as it is. It is not empty. */
  boolean leaves(CharSequence text) {
    return isPlain && text.charAt(0) != TYPOGRAPHIC_MINUS.charAt(0);
  }

  boolean isPlain() {
    return isPlain;
  }

  /** The number with a point and without groups. Marks in the wrong places are not removed. */
  String plain(String text) {
    String signed = text.startsWith(TYPOGRAPHIC_MINUS) ? "-" + text.substring(1) : text;
    if (isPlain) {
      return signed;
    }
    String number = signed.strip();
    if (grouped.matcher(number).matches()) {
      number = separator.matcher(number).replaceAll("");
    }
    if (separator.matcher(number).find() || (decimal != '.' && number.indexOf('.') >= 0)) {
      throw new ValueException(quote(text) + " does not fit the options decimal and grouping");
    }
    return number.replace(decimal, '.');
  }
}
