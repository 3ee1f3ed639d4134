package io.millrace.connector.file;

import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.ValueException;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a column's numbers have in common, under each style in which they can all be read. */
final class NumberProfile {
  private static final int SAFE_DIGITS = 18;
  private static final int DECIMAL_DIGITS = 38;
  private static final Pattern MAY_BE_NUMBER =
      Pattern.compile(
          "[-+\u2212]?+(?:[\\d.,][\\d.,'\\h]*+(?:e[-+]?\\d++)?|nan|inf|infinity)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern SENTINEL = Pattern.compile("-9{3,}(\\.0+)?");
  private static final List<String> EPOCHS =
      List.of("epoch_seconds", "epoch_millis", "epoch_micros", "epoch_nanos");

  /** The seconds since 1970 from 1979 to 2128, a range so narrow that it gives away the unit. */
  private static final double EARLIEST = 3e8;

  private static final double LATEST = 5e9;

  private List<NumberStyle> styles;
  private final Set<NumberStyle> givingFractions = new HashSet<>();

  /** The decimal mark of all the styles that are left, once each has given a fraction; else 0. */
  private char settledMark;

  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private int fractionDigits;
  private int hugeDigits;
  private @Nullable String padded;
  private @Nullable String marked;
  private @Nullable String sentinel;

  /** A pattern such as yyyyMMdd, while every number fits it. */
  private @Nullable String compact;

  private @Nullable TimestampFormat compactFormat;
  private boolean isFirst = true;

  NumberProfile(List<NumberStyle> styles) {
    this.styles = styles;
  }

  /** False if the text is no number in any style that is left. */
  boolean add(String text, boolean isJson) {
    if (!addSimple(text, isJson) && !addStyled(text, isJson)) {
      return false;
    }
    if (sentinel == null && text.startsWith("-999") && SENTINEL.matcher(text).matches()) {
      sentinel = text;
    }
    if (isFirst) {
      isFirst = false;
      compact = Map.of(8, "yyyyMMdd", 14, "yyyyMMddHHmmss").get(text.length());
      compactFormat = compact == null ? null : TimestampFormat.of(List.of(compact), ZoneOffset.UTC);
    }
    if (compactFormat != null && !TimeProfile.fits(compactFormat, text)) {
      compactFormat = null;
    }
    return true;
  }

  /** Takes a few digits, around a mark that can tell nothing new. Most numbers are such. */
  private boolean addSimple(String text, boolean isJson) {
    int start = text.charAt(0) == '-' ? 1 : 0;
    int point = text.length();
    double whole = 0;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        whole = i < point ? whole * 10 + (c - '0') : whole;
      } else if (c == settledMark && c != 0 && i < point && (!isJson || c == '.')) {
        point = i;
      } else {
        return false;
      }
    }
    if (point == start || point - start > SAFE_DIGITS || text.length() > 100) {
      return false;
    }
    if (padded == null && point - start > 1 && text.charAt(start) == '0') {
      padded = text;
    }
    measure(start == 0 ? whole : -whole, text.length() - point - 1);
    return true;
  }

  private boolean addStyled(String text, boolean isJson) {
    if (!MAY_BE_NUMBER.matcher(text).matches()) {
      return false;
    }
    List<NumberStyle> fitting = new ArrayList<>();
    for (NumberStyle style : styles) {
      try {
        addPlain(isJson ? text : style.plain(text), style, fitting.isEmpty());
        fitting.add(style);
      } catch (ValueException e) {
        // The style is ruled out.
      }
    }
    if (fitting.isEmpty()) {
      return false;
    }
    marked = fitting.size() < styles.size() ? text : marked;
    styles = fitting;
    char mark = isJson ? '.' : fitting.get(0).decimal();
    boolean isSettled =
        givingFractions.containsAll(fitting)
            && (isJson || fitting.stream().allMatch(style -> style.decimal() == mark));
    settledMark = isSettled ? mark : 0;
    return true;
  }

  private void addPlain(String number, NumberStyle style, boolean measures) {
    double value = Scalars.parseDouble(number);
    if (measures) {
      measure(value, number.contains(".") ? number.length() - number.indexOf('.') - 1 : 0);
    }
    if (!number.chars().allMatch(c -> c == '-' || c == '+' || (c >= '0' && c <= '9'))) {
      givingFractions.add(style);
    } else if (new BigInteger(number).bitLength() >= Long.SIZE) {
      hugeDigits = Math.max(hugeDigits, number.length());
    }
  }

  private void measure(double value, int digitsAfterPoint) {
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    fractionDigits = Math.max(fractionDigits, digitsAfterPoint);
  }

  boolean fits(NumberStyle style) {
    return styles.contains(style);
  }

  /** A number that reads differently in the two styles, or null if there is none. */
  @Nullable String differing(NumberStyle one, NumberStyle other) {
    return givingFractions.contains(one) == givingFractions.contains(other) ? null : marked;
  }

  Guess guess(NumberStyle style, boolean isNamedAsTime) {
    if (!fits(style)) {
      return new Guess("VARCHAR")
          .with(
              Remark.doubt(
                  "%s has other marks than the numbers of other columns",
                  Printable.quote(String.valueOf(marked))));
    }
    Guess time = isNamedAsTime ? asTime() : null;
    if (time != null) {
      return time;
    }
    Guess guess = givingFractions.contains(style) ? new Guess("DOUBLE") : asWhole();
    if (isNamedAsTime && least > 20_000 && greatest < 70_000) {
      return guess.with(
          Remark.choice("numbers; if they are a spreadsheet's days, export them as dates"));
    } else if (compactFormat != null) {
      return guess.with(
          Remark.choice("if it is a time, write TIMESTAMP FORMAT '%s'", String.valueOf(compact)));
    }
    return sentinel == null
        ? guess
        : guess.with(
            Remark.choice("if %s marks a missing value, add it to the option nulls", sentinel));
  }

  private Guess asWhole() {
    if (padded != null) {
      return new Guess("VARCHAR").with(Remark.choice("text, to keep the zero of '%s'", padded));
    }
    return new Guess(
        hugeDigits == 0 ? "BIGINT" : hugeDigits <= DECIMAL_DIGITS ? "DECIMAL(38,0)" : "VARCHAR");
  }

  private @Nullable Guess asTime() {
    if (compactFormat != null && compact != null) {
      return new Guess(compact.contains("H") ? "TIMESTAMP" : "DATE", List.of(compact), List.of())
          .with(Remark.choice("numbers that are taken as %s", compact));
    }
    for (int unit = 0; unit < EPOCHS.size(); unit++) {
      double perSecond = Math.pow(1000, unit);
      if (least >= EARLIEST * perSecond
          && greatest < LATEST * perSecond
          && fractionDigits <= 9 - 3 * unit) {
        return new Guess("TIMESTAMP", List.of(EPOCHS.get(unit)), List.of())
            .with(Remark.choice("numbers that are taken as %s, by their size", EPOCHS.get(unit)));
      }
    }
    return null;
  }
}
