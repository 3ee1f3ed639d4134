package io.millrace.cli;

import io.millrace.api.Account;
import io.millrace.api.Account.QueryCounts;
import io.millrace.api.Account.StreamCounts;
import io.millrace.runtime.text.Printable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Counts in words, and the closing account of a run. */
final class Counts {
  private Counts() {}

  /** Such as "1 row" and "1,200 rows". */
  static String of(long count, String noun) {
    return digits(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** A line for each stream, each view that has a time of its own, and each query. */
  static List<String> of(Account account) {
    return Stream.of(
            account.streams().stream().map(stream -> line(stream, " read = ")),
            account.views().stream().map(view -> line(view, " derived = ")),
            account.queries().stream().map(Counts::line))
        .flatMap(lines -> lines)
        .map(Printable::escape)
        .toList();
  }

  private static String line(StreamCounts stream, String origin) {
    return (stream.name() + ": " + of(stream.read(), "row") + origin)
        + (digits(stream.used()) + " used")
        + (stream.adjusted() == 0 ? "" : " (" + digits(stream.adjusted()) + " late and adjusted)")
        + term(stream.malformed(), "malformed")
        + term(stream.late(), "late")
        + term(stream.dropped(), "late and dropped")
        + term(stream.ahead(), "too far ahead");
  }

  private static String term(long count, String reason) {
    return count == 0 ? "" : " + " + digits(count) + " " + reason;
  }

  private static String line(QueryCounts query) {
    long left = query.deadlinesLeft();
    return (query.name() + ": " + of(query.written(), "row") + " written")
        + (query.failed() == 0 ? "" : ", " + digits(query.failed()) + " failed")
        + (left == 0 ? "" : "; " + of(left, "deadline") + " left, which --drain would reach");
  }

  private static String digits(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
