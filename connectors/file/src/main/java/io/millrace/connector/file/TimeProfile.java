package io.millrace.connector.file;

import static java.util.Objects.requireNonNullElse;

import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.ValueException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats that read all of a column's times, with the day first and with the month first. */
final class TimeProfile {
  private static final String ISO = "iso";
  private static final int MAX_FORMATS = 12;
  private static final TimestampFormat UNAMBIGUOUS = TimestampFormat.of(List.of(), ZoneOffset.UTC);
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "(?<first>\\d\\d?)(?<mark>[-/. ])(?<second>\\d\\d?|[a-z]{3})\\k<mark>(?<year>\\d{4}|\\d\\d)"
              + "(?:(?<gap>,? |T)\\d\\d?:\\d\\d(?<seconds>:\\d\\d(?:\\.(?<fraction>\\d{1,9}))?)?"
              + "(?<half> ?[ap]m)?(?<zone> ?(?:Z|UTC|[-+]\\d\\d:?\\d\\d))?)?",
          Pattern.CASE_INSENSITIVE);

  private final List<Order> orders = new ArrayList<>(List.of(new Order(true), new Order(false)));
  private String last = "";
  private boolean hasClock;
  private @Nullable String withClock;

  /** A time that the two orders read differently. */
  private @Nullable String ambiguous;

  /** One of the two readings of dates such as 01/02/2024. */
  private static final class Order {
    final boolean isDayFirst;
    final List<String> formats = new ArrayList<>();
    @Nullable TimestampFormat format;
    long ticks;

    Order(boolean isDayFirst) {
      this.isDayFirst = isDayFirst;
    }

    boolean reads(String text) {
      if (format != null && readsWith(format, text)) {
        return true;
      }
      String next = fits(UNAMBIGUOUS, text) ? ISO : pattern(text, isDayFirst);
      if (next == null
          || formats.size() == MAX_FORMATS
          || !readsWith(TimestampFormat.of(List.of(next), ZoneOffset.UTC), text)) {
        return false;
      }
      formats.add(next);
      format = TimestampFormat.of(formats, ZoneOffset.UTC);
      return true;
    }

    private boolean readsWith(TimestampFormat candidate, String text) {
      try {
        ticks = candidate.parse(text);
        return true;
      } catch (ValueException e) {
        return false;
      }
    }
  }

  static boolean fits(TimestampFormat format, String text) {
    try {
      format.parse(text);
      return true;
    } catch (ValueException e) {
      return false;
    }
  }

  /** False if the text is no time in any order that is left. */
  boolean add(String text) {
    if (text.equals(last)) {
      return true;
    }
    Order one = orders.get(0);
    Order other = orders.getLast();
    boolean oneReads = one.reads(text);
    if (!other.equals(one)) {
      boolean otherReads = other.reads(text);
      if (oneReads != otherReads) {
        orders.remove(oneReads ? other : one);
        oneReads = true;
      } else if (oneReads && ambiguous == null && one.ticks != other.ticks) {
        ambiguous = text;
      }
    }
    if (oneReads) {
      last = text;
      if (!hasClock
          && (text.contains(":") || orders.get(0).ticks % TimeUnit.DAYS.toNanos(1) != 0)) {
        hasClock = true;
        withClock = text;
      }
    }
    return oneReads;
  }

  /** No country that writes dots puts the month first. */
  private static @Nullable String pattern(String text, boolean isDayFirst) {
    Matcher parts = YEAR_LAST.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String mark = parts.group("mark");
    String year = "y".repeat(parts.group("year").length());
    boolean isNamed = parts.group("second").length() == 3;
    boolean mayBeVersion = mark.equals(".") && year.length() == 2 && parts.end("year") < 8;
    if (mayBeVersion || (mark.equals(" ") && !isNamed) || (!isDayFirst && mark.equals("."))) {
      return null;
    }
    String date =
        isNamed
            ? String.join(mark, "d", "MMM", year)
            : String.join(mark, isDayFirst ? "d" : "M", isDayFirst ? "M" : "d", year);
    return parts.group("gap") == null ? date : date + clock(parts);
  }

  private static String clock(Matcher parts) {
    String half = requireNonNullElse(parts.group("half"), "");
    String fraction = parts.group("fraction");
    return parts.group("gap").replaceAll("[Tt]", "'T'")
        + (half.isEmpty() ? "H:mm" : "h:mm")
        + (parts.group("seconds") == null ? "" : ":ss")
        + (fraction == null ? "" : "." + "S".repeat(fraction.length()))
        + half.replaceAll("\\S+", "a")
        + requireNonNullElse(parts.group("zone"), "")
            .replaceAll("[-+]\\d{4}", "XX")
            .replaceAll("[-+].*|[Zz]", "XXX")
            .replaceAll("(?i)UTC", "VV");
  }

  Guess guess() {
    Order order = orders.get(0);
    List<String> formats = order.formats.equals(List.of(ISO)) ? List.of() : order.formats;
    Guess guess = new Guess(hasClock ? "TIMESTAMP" : "DATE", formats, List.of());
    if (orders.size() > 1 && ambiguous != null) {
      guess =
          guess.with(
              Remark.doubt(
                  "'%s' may have the day first or the month; for the month, write FORMAT '%s'",
                  ambiguous, String.join("', '", orders.get(1).formats)));
    }
    if (formats.stream().anyMatch(format -> format.contains("yy") && !format.contains("yyyy"))) {
      boolean mayBeYearFirst = formats.stream().anyMatch(format -> format.matches("d[-/]M[-/].*"));
      guess =
          guess.with(
              Remark.of(
                  mayBeYearFirst ? Remark.Kind.DOUBT : Remark.Kind.CHOICE,
                  "the last two digits of the date are taken as a year from 2000 to 2099"));
    }
    if (withClock != null
        && TimestampFormat.of(formats, ZoneOffset.UTC).parse(withClock)
            != TimestampFormat.of(formats, ZoneOffset.MAX).parse(withClock)) {
      guess =
          guess.with(
              Remark.of(Remark.Kind.DEFAULT, "has no zone; add ZONE '...' unless it is UTC"));
    }
    return guess;
  }
}
