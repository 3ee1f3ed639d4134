package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.value.ValueException;
import java.util.regex.Pattern;

/** How a file writes numbers: the options {@code decimal} and {@code grouping}. */
final class NumberStyle {
  static final char NO_GROUPING = 0;

  private final char decimal;
  private final boolean isPlain;
  private final Pattern separator;
  private final Pattern grouped;

  NumberStyle(char decimal, char grouping) {
    this.decimal = decimal;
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

  /** The number with a point and without groups. Marks in the wrong places are not removed. */
  String plain(String text) {
    if (isPlain) {
      return text;
    }
    String number = text.strip();
    if (grouped.matcher(number).matches()) {
      number = separator.matcher(number).replaceAll("");
    }
    if (separator.matcher(number).find() || (decimal != '.' && number.indexOf('.') >= 0)) {
      throw new ValueException(quote(text) + " does not fit the options decimal and grouping");
    }
    return number.replace(decimal, '.');
  }
}
