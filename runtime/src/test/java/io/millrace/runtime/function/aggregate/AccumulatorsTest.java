package io.millrace.runtime.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.ValueException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every accumulator against recomputation, at each step of adds, removes, merges and restores. */
class AccumulatorsTest {
  private static final List<Object> RARE_LONGS =
      List.of(Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE - 7);
  private static final List<Object> RARE_DOUBLES =
      List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

  @TestFactory
  Stream<DynamicTest> agreeWithRecomputation() {
    return AggregateLibrary.CLASSES.stream()
        .flatMap(type -> Driver.methods(type, "add").stream())
        .map(add ->
            dynamicTest(
                add.toString(),
                () -> {
                  for (int seed = 0; seed < 12; seed++) {
                    run(add, new SplittableRandom(seed));
                  }
                }));
  }

  private static void run(Method add, SplittableRandom random) throws Exception {
    Class<?> type = add.getDeclaringClass();
    Driver state = new Driver(type);
    List<List<Object>> rows = new ArrayList<>();
    double fraction = random.nextInt(11) / 10.0;
    Supplier<List<Object>> draw =
        () ->
            state.arguments(add).stream()
                .map(p -> p.getName().equals("fraction") ? fraction : value(p, random))
                .toList();
    for (int step = 0; step < 50; step++) {
      int action = random.nextInt(10);
      if (action < 5 && !rows.isEmpty() && !Driver.methods(type, "remove").isEmpty()) {
        state.remove(add, rows.remove(random.nextInt(rows.size())));
      } else if (action == 5 && !Driver.methods(type, "merge").isEmpty()) {
        Driver later = new Driver(type);
        List<List<Object>> more = Stream.generate(draw).limit(random.nextInt(4)).toList();
        for (List<Object> row : more) {
          later.add(add, row);
        }
        state.merge(later);
        rows.addAll(more);
        check(type, later, more);
      } else if (action == 6) {
        state.saveAndRestore();
      } else {
        rows.add(draw.get());
        state.add(add, rows.getLast());
      }
      check(type, state, rows);
    }
  }

  private static Object value(Parameter parameter, SplittableRandom random) {
    Class<?> type = parameter.getType();
    boolean rare = random.nextInt(40) == 0;
    int small = random.nextInt(-5, 6);
    if (type == long.class) {
      return rare ? RARE_LONGS.get(random.nextInt(3)) : small * 1001L;
    } else if (type == double.class) {
      return rare
          ? RARE_DOUBLES.get(random.nextInt(3))
          : random.nextBoolean() ? small / 10.0 : random.nextDouble(-9, 9);
    } else if (type == boolean.class) {
      return small > -3;
    } else if (type == BigDecimal.class) {
      return BigDecimal.valueOf(random.nextLong(), 2);
    } else if (small > 3 && parameter.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
      return null;
    }
    return List.of("", "a", "b", "ab", "\ufffd", "😀").get(Math.abs(small));
  }

  private static void check(Class<?> type, Driver state, List<List<Object>> rows) throws Exception {
    for (Method function : type.getDeclaredMethods()) {
      AggregateFunction annotation = function.getAnnotation(AggregateFunction.class);
      if (annotation != null) {
        String name = annotation.value()[0];
        boolean intervals = type.getSimpleName().startsWith("Interval");
        Object expected = new Recomputation(rows, intervals).of(name);
        if (type == CompactDecimalSum.class && expected != null) {
          expected = ((BigDecimal) expected).movePointLeft(Driver.DECIMAL.scale());
        }
        Object actual = state.result(function);
        double tolerance = type == Histogram.class ? 1 / 256.0 : 1e-10;
        assertThat(agree(actual, expected, tolerance))
            .as("%s of %s is %s, not %s", name, rows, expected, actual)
            .isTrue();
      }
    }
  }

  private static boolean agree(Object actual, Object expected, double tolerance) {
    if (ValueException.class.equals(actual)) {
      return ((BigDecimal) expected).toBigInteger().bitLength() > 63;
    } else if (actual instanceof Double real && expected instanceof Number number) {
      double wanted = number.doubleValue();
      return Order.equal(real, wanted)
          || (Double.isFinite(wanted)
              && Math.abs(real - wanted) <= tolerance * Math.abs(wanted) + 1e-13);
    } else if (actual instanceof Number && expected instanceof Number) {
      return Recomputation.exact(actual)
              .round(MathContext.DECIMAL128)
              .compareTo(Recomputation.exact(expected))
          == 0;
    }
    return Objects.equals(actual, expected);
  }
}
