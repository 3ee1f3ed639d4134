package io.millrace.runtime.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.api.Type;
import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.ValueException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Whatever its arguments, a function fails only with ValueException, and only if it says it can.
 */
class FailuresTest {
  private static final List<Object> TEXTS =
      List.of(
          "",
          " ",
          "a",
          "abc",
          "a😀b",
          "\ud83d",
          "\\",
          "%_",
          "(a)|b*",
          "\\1\\&\\9",
          "gi",
          "hex",
          "base64",
          "utf8",
          "latin1",
          "day",
          "week",
          "millennium",
          "epoch",
          "second",
          "Asia/Kathmandu",
          "yyyy-MM-dd",
          "ppH",
          "pH",
          "2024-02-30",
          "9999-12-31",
          "$.a[-1]",
          "$",
          "-1",
          "{\"a\": [1, null]}",
          "[[], {}]",
          "[1,",
          "\"\\ud83d\"",
          "1e999",
          "[".repeat(2000));
  private static final List<Object> LONGS =
      List.of(
          0L,
          1L,
          -1L,
          2L,
          13L,
          -400L,
          2024L,
          1L << 31,
          -(1L << 31),
          1L << 40,
          Long.MAX_VALUE - 1,
          Long.MIN_VALUE + 1,
          Long.MAX_VALUE,
          Long.MIN_VALUE);
  private static final List<Object> DOUBLES =
      List.of(
          0.0,
          -0.0,
          1.0,
          -2.5,
          1e19,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          -Double.MAX_VALUE,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);
  private static final Map<Class<?>, List<Object>> SAMPLES =
      Map.of(
          int.class, List.of(0, 1, -1, Integer.MAX_VALUE, Integer.MIN_VALUE),
          long.class, LONGS,
          float.class, List.of(0f, -1f, Float.MAX_VALUE, Float.NaN),
          double.class, DOUBLES,
          BigDecimal.class,
              List.of(
                  BigDecimal.ZERO,
                  new BigDecimal("-9.99"),
                  new BigDecimal("1e-38"),
                  new BigDecimal("9".repeat(38))),
          List.class, List.of(List.of(), List.of("a"), Arrays.asList("b", null, "b")),
          Map.class,
              List.of(Nested.map(new Object[0]), Nested.map(new Object[] {"a", null, "b", "c"})),
          String[].class,
              List.of(new String[0], new String[] {"a", "-1"}, new String[] {"0", "99999999999"}),
          ZoneId.class,
              List.of(ZoneOffset.UTC, ZoneId.of("America/Sao_Paulo"), ZoneId.of("Pacific/Apia")));

  @TestFactory
  Stream<DynamicTest> onlyDeclaredFailures() {
    return ScalarLibrary.CLASSES.stream()
        .flatMap(type -> Stream.of(type.getMethods()))
        .filter(method -> method.isAnnotationPresent(ScalarFunction.class))
        .map(method -> dynamicTest(method.toString(), () -> tryOut(method)));
  }

  private static void tryOut(Method function) throws ReflectiveOperationException {
    List<List<Object>> samples =
        Stream.of(function.getParameters()).map(FailuresTest::samples).toList();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 400; i++) {
      Object[] arguments = samples.stream().map(s -> s.get(random.nextInt(s.size()))).toArray();
      try {
        function.invoke(null, arguments);
      } catch (InvocationTargetException e) {
        assertThat(e.getCause())
            .as("%s%s", function.getName(), Arrays.deepToString(arguments))
            .isInstanceOf(ValueException.class);
        assertThat(function.getAnnotation(ScalarFunction.class).neverFails())
            .as("%s never fails", function)
            .isFalse();
      }
    }
  }

  private static List<Object> samples(Parameter parameter) {
    Class<?> type = parameter.getType();
    SqlType sqlType = parameter.getAnnotatedType().getAnnotation(SqlType.class);
    if (type.isAnnotationPresent(Prepared.class)) {
      return TEXTS.stream().flatMap(text -> prepare(type, text)).toList();
    } else if (type == Type.class) {
      boolean ofArray = parameter.getDeclaringExecutable().getParameterTypes()[0] == List.class;
      return List.of(ofArray ? Type.array(Type.VARCHAR) : Type.VARCHAR);
    } else if (sqlType != null && sqlType.value().equals("DATE")) {
      return List.of(0L, -719_162L, 2_932_896L);
    }
    List<Object> samples = new ArrayList<>(SAMPLES.getOrDefault(type, TEXTS));
    if (parameter.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
      samples.add(null);
    }
    return Collections.unmodifiableList(samples);
  }

  private static Stream<Object> prepare(Class<?> type, Object text) {
    try {
      return Stream.of(type.getConstructor(String.class).newInstance(text));
    } catch (ReflectiveOperationException e) {
      assertThat(e.getCause()).isInstanceOf(ValueException.class);
      return Stream.empty();
    }
  }
}
