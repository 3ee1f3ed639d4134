package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Reporting;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Binds durations and counts. */
final class Amounts {
  private static final Pattern CALENDAR =
      Pattern.compile("(?i) *([+-]?\\d{1,6}) *(month|year)s? *");

  private Amounts() {}

  /** The size of a window, which is above 0. A bare number means seconds. */
  static Expr size(Amount amount, Coercions coercions) {
    return duration(amount, 1, coercions);
  }

  /** A duration of so many ticks or more. */
  static Expr duration(Amount amount, long least, Coercions coercions) {
    if (amount.value() instanceof Expression.Parameter parameter) {
      Name unit = amount.unit();
      Expr value =
          parameter(parameter, unit == null ? Type.INTERVAL : Type.BIGINT, least >= 0, coercions);
      return unit == null
          ? value
          : Operators.call("*", coercions, new Expr.Constant(Type.INTERVAL, ticks(unit)), value);
    }
    return new Expr.Constant(Type.INTERVAL, ticks(amount, least));
  }

  static long ticks(Amount amount, long least) {
    if (!(amount.value() instanceof Expression.Literal literal)) {
      throw new TextException(amount.span(), "this duration cannot be a parameter");
    }
    long ticks;
    try {
      Name unit = amount.unit();
      if (unit == null && literal.kind() == Expression.Literal.Kind.STRING) {
        ticks = (Long) Texts.parse(Type.INTERVAL, literal.text(), ZoneOffset.UTC);
      } else {

        ticks =
            Scalars.parseDecimal(literal.text().strip())
                .multiply(BigDecimal.valueOf(ticks(unit)))
                .longValueExact();
      }
    } catch (ArithmeticException e) {
      throw new TextException(
          amount.span(), "a duration is a whole number of nanoseconds, and at most 292 years");
    } catch (ValueException e) {
      throw new TextException(amount.span(), e.getMessage());
    }
    if (ticks < least) {
      throw new TextException(
          amount.span(),
          least > 0 ? "this duration must be above 0" : "this duration cannot be negative");
    }
    return ticks;
  }

  /** Days and longer units follow the calendar. */
  static Reporting.Length length(Amount amount, Coercions coercions) {
    Name unit = amount.unit();
    String word = unit == null ? "" : singular(unit);
    boolean isWhole =
        !(amount.value() instanceof Expression.Literal count) || count.text().matches("\\d{1,4}");
    if (!Set.of("day", "week", "month", "year").contains(word) || !isWhole) {
      return new Reporting.Length(size(amount, coercions), ChronoUnit.NANOS);
    }
    Expr count =
        amount.value() instanceof Expression.Literal literal
            ? Expr.Constant.of(Long.parseLong(literal.text()))
            : parameter((Expression.Parameter) amount.value(), Type.BIGINT, true, coercions);
    if (count.equals(Expr.Constant.of(0))) {
      throw new TextException(amount.span(), "this duration must be above 0");
    }
    return word.equals("year")
        ? new Reporting.Length(
            Operators.call("*", coercions, count, Expr.Constant.of(12)), ChronoUnit.MONTHS)
        : new Reporting.Length(count, ChronoUnit.valueOf(word.toUpperCase(Locale.ROOT) + "S"));
  }

  private static String singular(Name unit) {
    return unit.lowerCase().replaceFirst("s$", "");
  }

  /** With no unit, those of a second. */
  static long ticks(@Nullable Name unit) {
    if (unit == null) {
      return Duration.ofSeconds(1).toNanos();
    }
    ChronoUnit found =
        switch (singular(unit)) {
          case "nanosecond" -> ChronoUnit.NANOS;
          case "microsecond" -> ChronoUnit.MICROS;
          case "millisecond" -> ChronoUnit.MILLIS;
          case "second" -> ChronoUnit.SECONDS;
          case "minute" -> ChronoUnit.MINUTES;
          case "hour" -> ChronoUnit.HOURS;
          case "day" -> ChronoUnit.DAYS;
          case "week" -> ChronoUnit.WEEKS;
          default ->
              throw new TextException(
                  unit.span(),
                  "months and years have no fixed length; use DAYS, or add them to a TIMESTAMP or a DATE");
        };
    return found.getDuration().toNanos();
  }

  /** The months of an interval that is written in months or years; null for any other term. */
  static @Nullable Long months(Expression term) {
    if (term instanceof Expression.Interval interval
        && interval.amount().value() instanceof Expression.Literal literal) {
      Name unit = interval.amount().unit();
      Matcher found = CALENDAR.matcher(literal.text() + (unit == null ? "" : unit.text()));
      if (found.matches()) {
        return Long.parseLong(found.group(1)) * (found.group(2).equalsIgnoreCase("year") ? 12 : 1);
      }
    }
    return null;
  }

  /** A number of rows, as an INT. */
  static Expr count(Amount amount, int least, Coercions coercions) {
    if (amount.unit() == null && amount.value() instanceof Expression.Parameter parameter) {
      return parameter(parameter, Type.INT, true, coercions);
    } else if (amount.unit() == null
        && amount.value() instanceof Expression.Literal literal
        && Literals.of(literal) instanceof Expr.Constant constant
        && constant.value() instanceof Integer count
        && count >= least
        && count < Integer.MAX_VALUE) {
      return constant;
    }
    throw new TextException(
        amount.span(),
        "this is a number of rows: a whole number from "
            + least
            + " to "
            + (Integer.MAX_VALUE - 1)
            + ", with no unit");
  }

  private static Expr parameter(
      Expression.Parameter parameter, Type type, boolean isSize, Coercions coercions) {
    return new Expr.Parameter(
        new QueryDefinition.Parameter(parameter.name(), type, isSize, coercions.zone()));
  }
}
