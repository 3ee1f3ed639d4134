package io.millrace.runtime.text;

import static io.millrace.runtime.text.Scalars.isDigit;

import io.millrace.runtime.value.Ticks;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * {@code 2024-03-01[T09:00[:10[.5]][Z|+01:00]]}, also with slashes and a space: the common part of
 * {@link FreeSpelling}, read without allocating unless a zone's rules must be looked up.
 */
final class IsoSpelling implements Spelling {
  private static final int NO_OFFSET = Integer.MIN_VALUE;
  private static final int DAYS_FROM_YEAR_0_TO_1970 = 719_468;

  private final ZoneId zone;

  IsoSpelling(ZoneId zone) {
    this.zone = zone.normalized();
  }

  /** Takes a plain date only. */
  @Override
  public @Nullable ZonedDateTime written(String text) {
    long midnight = text.length() == 10 ? midnight(text) : NO_MATCH;
    return midnight == NO_MATCH
        ? null
        : LocalDateTime.ofEpochSecond(midnight, 0, ZoneOffset.UTC).atZone(zone);
  }

  @Override
  public long read(CharSequence text) {
    long midnight = midnight(text);
    if (midnight == NO_MATCH) {
      return NO_MATCH;
    }
    if (text.length() == 10) {
      return inZone(midnight, 0);
    }
    int hour = twoDigits(text, 11, 23);
    int minute = twoDigits(text, 14, 59);
    boolean hasSeconds = has(text, 16, ':');
    int second = hasSeconds ? twoDigits(text, 17, 59) : 0;
    boolean isSeparated = (has(text, 10, 'T') || has(text, 10, ' ')) && has(text, 13, ':');
    if ((hour | minute | second) < 0 || !isSeparated) {
      return NO_MATCH;
    }
    int at = hasSeconds ? 19 : 16;
    int nano = 0;
    if (hasSeconds && has(text, at, '.') && hasDigit(text, at + 1)) {
      at++;
      for (int unit = 100_000_000; unit > 0 && hasDigit(text, at); unit /= 10) {
        nano += unit * (text.charAt(at++) - '0');
      }
    }
    long local = midnight + hour * 3600L + minute * 60L + second;
    if (at == text.length()) {
      return inZone(local, nano);
    }
    int offset = offset(text, at);
    return offset == NO_OFFSET ? NO_MATCH : Ticks.of(local - offset, nano);
  }

  /** The local seconds since 1970 at the start of the date. */
  private static long midnight(CharSequence text) {
    int century = twoDigits(text, 0, 99);
    int yearOfCentury = twoDigits(text, 2, 99);
    int month = twoDigits(text, 5, 12);
    int day = twoDigits(text, 8, 31);
    if (century < 1 || yearOfCentury < 0 || month < 1 || day < 1) {
      return NO_MATCH;
    }
    int year = century * 100 + yearOfCentury;
    char separator = text.charAt(4);
    if ((separator != '-' && separator != '/')
        || text.charAt(7) != separator
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      return NO_MATCH;
    }
    // Years that start in March end with their leap day, and any five months of them have 153 days.
    int years = month > 2 ? year : year - 1;
    int months = month > 2 ? month - 3 : month + 9;
    int days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5;
    return (days + day - 1L - DAYS_FROM_YEAR_0_TO_1970) * 86_400;
  }

  private static int offset(CharSequence text, int at) {
    int length = text.length() - at;
    char sign = text.charAt(at);
    if (length == 1) {
      return sign == 'Z' ? 0 : NO_OFFSET;
    }
    int hours = twoDigits(text, at + 1, 17);
    int minutes = length == 3 ? 0 : twoDigits(text, text.length() - 2, 59);
    boolean hasShape = length == 3 || length == 5 || (length == 6 && has(text, at + 3, ':'));
    if ((sign != '+' && sign != '-') || !hasShape || (hours | minutes) < 0) {
      return NO_OFFSET;
    }
    return (sign == '+' ? 60 : -60) * (hours * 60 + minutes);
  }

  private long inZone(long localSeconds, int nano) {
    if (zone instanceof ZoneOffset fixed) {
      return Ticks.of(localSeconds - fixed.getTotalSeconds(), nano);
    }
    LocalDateTime local = LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC);
    return Ticks.of(local.atZone(zone).toEpochSecond(), nano);
  }

  /** A number from 0 to max, or else -1. */
  private static int twoDigits(CharSequence text, int at, int max) {
    if (at + 2 > text.length()) {
      return -1;
    }
    int tens = text.charAt(at) - '0';
    int units = text.charAt(at + 1) - '0';
    int value = tens * 10 + units;
    return (tens | units | (9 - units) | (max - value)) < 0 ? -1 : value;
  }

  private static boolean has(CharSequence text, int at, char c) {
    return at < text.length() && text.charAt(at) == c;
  }

  private static boolean hasDigit(CharSequence text, int at) {
    return at < text.length() && isDigit(text.charAt(at));
  }
}
