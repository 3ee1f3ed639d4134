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

  /** A line for each stream and each query. */
  static List<String> of(Account account) {
    return Stream.concat(
            account.streams().stream().map(Counts::line),
            account.queries().stream().map(Counts::line))
        .map(Printable::escape)
        .toList();
  }

  private static String line(StreamCounts stream) {
    return (stream.name() + ": " + of(stream.read(), "row") + " read = ")
        + (digits(stream.used()) + " used")
        + (stream.malformed() == 0 ? "" : " + " + digits(stream.malformed()) + " malformed")
        + (stream.late() == 0 ? "" : " + " + digits(stream.late()) + " late");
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
