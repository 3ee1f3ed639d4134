package io.millrace.flink.operator;

import io.millrace.api.Account;
import io.millrace.api.Account.QueryCounts;
import io.millrace.api.Account.StreamCounts;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * A job's closing account, as accumulators: Flink adds them up, and shows them when the job ends.
 */
public final class Tally {
  private static final List<String> OF_STREAMS =
      List.of("used", "malformed", "late", "ahead", "dropped", "adjusted");
  private static final List<String> OF_QUERIES = List.of("written", "failed", "deadlines left");

  private Tally() {}

  static void add(Account account, RuntimeContext context) {
    account.streams().forEach(stream -> add("stream ", stream, context));
    account.views().forEach(view -> add("view ", view, context));
    for (QueryCounts q : account.queries()) {
      add("query " + q.name(), OF_QUERIES, context, q.written(), q.failed(), q.deadlinesLeft());
    }
  }

  private static void add(String kind, StreamCounts s, RuntimeContext context) {
    long[] counts = {s.used(), s.malformed(), s.late(), s.ahead(), s.dropped(), s.adjusted()};
    add(kind + s.name(), OF_STREAMS, context, counts);
  }

  private static void add(
      String owner, List<String> names, RuntimeContext context, long... counts) {
    for (int i = 0; i < counts.length; i++) {
      context.getLongCounter(owner + ": " + names.get(i)).add(counts[i]);
    }
  }

  /** Lists streams and queries in the order of the given names. */
  public static Account read(Map<String, Object> accumulators, List<String> order) {
    BiFunction<String, long[], StreamCounts> stream =
        (name, n) -> new StreamCounts(name, n[0], n[1], n[2], n[3], n[4], n[5]);
    BiFunction<String, long[], QueryCounts> query =
        (name, n) -> new QueryCounts(name, n[0], n[1], n[2]);
    return new Account(
        read("stream ", OF_STREAMS, accumulators, order, stream),
        read("view ", OF_STREAMS, accumulators, order, stream),
        read("query ", OF_QUERIES, accumulators, order, query));
  }

  private static <T> List<T> read(
      String kind,
      List<String> names,
      Map<String, Object> accumulators,
      List<String> order,
      BiFunction<String, long[], T> make) {
    String suffix = ": " + names.getFirst();
    return accumulators.keySet().stream()
        .filter(key -> key.startsWith(kind) && key.endsWith(suffix))
        .map(key -> key.substring(kind.length(), key.length() - suffix.length()))
        .sorted(Comparator.comparingInt(order::indexOf))
        .map(owner ->
            make.apply(
                owner,
                names.stream()
                    .map(name -> accumulators.getOrDefault(kind + owner + ": " + name, 0L))
                    .mapToLong(Long.class::cast)
                    .toArray()))
        .toList();
  }
}
