package io.millrace.connector.file;

import io.millrace.runtime.text.Printable;
import io.millrace.spi.ResultFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an inferred stream gets its time.
 *
 * @param column null if no column can give it
 * @param clock the time of day, where it has a column of its own beside the date's
 */
record InferredTime(@Nullable String column, @Nullable String clock, List<Remark> remarks) {
  private static final Pattern SAYS_TIME =
      Pattern.compile("[_@]?(ts|time|timestamp|date_?time|event_?time)", Pattern.CASE_INSENSITIVE);

  static InferredTime of(List<InferredColumn> columns, long rows) {
    List<InferredColumn> times = columns.stream().filter(c -> c.guess().isTime()).toList();
    if (times.isEmpty()) {
      return none("no column holds times; a time window needs a TIME BY");
    }
    List<InferredColumn> best = narrow(times, c -> c.name().equals(ResultFields.TIME));
    best = narrow(best, c -> SAYS_TIME.matcher(c.name()).matches());
    best = narrow(best, c -> c.profile().count() == rows);
    best = narrow(best, c -> c.guess().type().equals("TIMESTAMP"));
    InferredColumn chosen = best.get(0);
    if (chosen.profile().count() < rows) {
      return none(
          String.format(
              Locale.ROOT,
              "TIME BY %s would reject the rows where it is missing: %,d",
              chosen.name(),
              rows - chosen.profile().count()));
    }
    List<Remark> remarks = new ArrayList<>();
    if (times.size() > 1) {
      List<String> others =
          times.stream().filter(c -> !c.equals(chosen)).map(InferredColumn::name).toList();
      remarks.add(
          Remark.of(
              best.size() > 1 ? Remark.Kind.TIME : Remark.Kind.CHOICE,
              "the time of a row may be %s or else %s; the first is the likelier",
              Printable.quote(chosen.name()),
              Printable.list(others)));
    }
    int next = columns.indexOf(chosen) + 1;
    InferredColumn clock = next < columns.size() ? columns.get(next) : chosen;
    if (!chosen.guess().type().equals("DATE")
        || !clock.profile().isTimeOfDay()
        || clock.profile().count() < rows) {
      return new InferredTime(chosen.name(), null, remarks);
    }
    remarks.add(
        Remark.choice(
            "%s is taken as the time of day; unless it is UTC, give to_timestamp its zone",
            Printable.quote(clock.name())));
    return new InferredTime(chosen.name(), clock.name(), remarks);
  }

  private static InferredTime none(String why) {
    return new InferredTime(null, null, List.of(Remark.of(Remark.Kind.TIME, "%s", why)));
  }

  /** Those that pass a test, unless none does. */
  private static List<InferredColumn> narrow(
      List<InferredColumn> columns, Predicate<InferredColumn> test) {
    List<InferredColumn> passing = columns.stream().filter(test).toList();
    return passing.isEmpty() ? columns : passing;
  }

  /** What follows TIME BY, or null. */
  @Nullable String expression(UnaryOperator<String> naming) {
    if (column == null) {
      return null;
    }
    return clock == null
        ? naming.apply(column)
        : "to_timestamp(CAST(%s AS VARCHAR) || ' ' || %s, 'iso')"
            .formatted(naming.apply(column), naming.apply(clock));
  }
}
