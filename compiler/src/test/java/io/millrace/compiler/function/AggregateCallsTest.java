package io.millrace.compiler.function;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Calls every overload of every built-in aggregate through queries that run it in different ways.
 * Once the first rows have left, each must give what the other rows give by themselves.
 */
class AggregateCallsTest {
  private static final List<String> QUERIES =
      List.of(
          "RSTREAM(SELECT %s FROM s [ROWS 4])",
          "RSTREAM(SELECT %s FROM s [RANGE 4 SLIDE 2])",
          "RSTREAM(SELECT %s FROM s [PARTITION BY ts > '1970-01-01' ROWS 4])",
          "SELECT %s OVER (ROWS 3 PRECEDING) FROM s");

  @TestFactory
  Stream<DynamicTest> everyOverload() {
    return Library.aggregateNames().stream()
        .flatMap(name ->
            Library.aggregate(name).orElseThrow().offers().stream()
                .flatMap(AggregateCallsTest::argumentTypes)
                .distinct()
                .map(types -> dynamicTest(name + types, () -> check(name, types))));
  }

  private static Stream<List<Type>> argumentTypes(Accumulators.Offer offer) {
    List<Slot> slots = offer.add().arguments();
    boolean wordOnly =
        slots.stream()
            .anyMatch(slot -> slot.pattern() instanceof TypePattern.Generic any && any.wordOnly());
    return (wordOnly ? Stream.of(Type.INT, Type.DOUBLE) : Stream.of(Type.VARCHAR))
        .map(variable ->
            slots.stream()
                .limit(slots.size() - (offer.isOrdered() ? 1 : 0))
                .map(slot -> Probe.typeOf(slot.pattern(), variable))
                .toList());
  }

  private static void check(String name, List<Type> types) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int n : new int[] {9, 1, 5, 7, 2, 7}) {
      List<@Nullable Object> row = new ArrayList<>();
      types.forEach(type -> row.add(Probe.sample(type, row.isEmpty() ? n : n * n % 11)));
      if (name.contains("percentile")) {
        row.set(1, 0.25);
      }
      rows.add(row);
    }
    String call = types.isEmpty() ? name + "(*)" : Probe.call(name, types.size());
    Object expected = last("RSTREAM(SELECT " + call + " FROM s)", types, rows.subList(2, 6));

    for (String query : QUERIES) {
      Object result = last(query.formatted(call), types, rows);
      if (expected instanceof Double number) {
        assertThat((Double) result).as(query, call).isCloseTo(number, within(1e-12));
      } else {
        assertThat(result).as(query, call).isEqualTo(expected);
      }
    }
  }

  private static Object last(String query, List<Type> types, List<List<@Nullable Object>> rows) {
    List<@Nullable Object> results = Probe.run(query, types, rows);
    return requireNonNull(results.getLast(), query);
  }
}
