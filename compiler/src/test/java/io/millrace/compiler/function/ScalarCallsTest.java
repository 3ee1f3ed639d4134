package io.millrace.compiler.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Routine.Passing;
import io.millrace.runtime.value.JavaValues;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Calls every overload of every built-in function through a query, with values and with a NULL in
 * each place, and expects what its method gives when it is called directly.
 */
class ScalarCallsTest {
  /** Text that a parameter needs, by the parameter's class or name. */
  private static final Map<String, String> TEXTS =
      Map.ofEntries(
          Map.entry("TimeField", "day"),
          Map.entry("NamedZone", "Asia/Tokyo"),
          Map.entry("TimePattern", "yyyy-MM"),
          Map.entry("TimeReader", "yyyyMMdd"),
          Map.entry("JsonPath", "$[0]"),
          Map.entry("LikePattern", "20%"),
          Map.entry("Regex", "(0)1"),
          Map.entry("text", "20240131"),
          Map.entry("json", "[7, \"b\"]"),
          Map.entry("path", "1"),
          Map.entry("flags", "i"),
          Map.entry("format", "hex"),
          Map.entry("encoding", "UTF8"),
          Map.entry("escape", "!"));

  @TestFactory
  Stream<DynamicTest> everyOverload() {
    return Library.scalarNames().stream()
        .flatMap(name ->
            Library.scalar(name).orElseThrow().signatures().stream()
                .flatMap(signature -> tests(name, signature)));
  }

  private static Stream<DynamicTest> tests(String name, Signature signature) {
    return Stream.of(Type.BIGINT, Type.VARCHAR)
        .map(variable -> types(signature, variable))
        .distinct()
        .map(types -> dynamicTest(name + types, () -> check(name, signature, types)));
  }

  /** The last is the result's. */
  private static List<Type> types(Signature signature, Type variable) {
    return Stream.concat(signature.arguments().stream(), Stream.of(signature.result()))
        .map(slot -> Probe.typeOf(slot.pattern(), variable))
        .toList();
  }

  private static void check(String name, Signature signature, List<Type> all)
      throws ReflectiveOperationException {
    List<Type> types = all.subList(0, all.size() - 1);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int absent = -1; absent < types.size(); absent++) {
      rows.add(samples(name, signature, types));
      if (absent >= 0) {
        rows.get(absent + 1).set(absent, null);
      }
    }
    String query = "SELECT " + Probe.call(name, types.size()) + " FROM s";
    List<@Nullable Object> results = Probe.run(query, types, rows);

    assertThat(results).hasSameSizeAs(rows);
    for (int i = 0; i < rows.size(); i++) {
      Object expected = invoke(signature, types, rows.get(i));
      if (expected instanceof BigDecimal exact && results.get(i) instanceof BigDecimal result) {
        expected = exact.setScale(result.scale(), RoundingMode.HALF_UP);
      } else {
        expected = JavaValues.toJava(all.get(types.size()), expected);
      }
      assertThat(results.get(i)).as("%s%s of %s", name, types, rows.get(i)).isEqualTo(expected);
    }
  }

  private static List<@Nullable Object> samples(
      String name, Signature signature, List<Type> types) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < signature.parameters().size(); i++) {
      Passing passing = signature.parameters().get(i).passing();
      if (passing.isArgument()) {
        Type type = types.get(values.size());
        String byName = TEXTS.get(signature.method().getParameters()[i].getName());
        String text = TEXTS.getOrDefault(passing.javaType().getSimpleName(), byName);
        Object number = Probe.sample(type, values.isEmpty() ? 5 : 2);
        values.add(text != null && type.equals(Type.VARCHAR) ? text : number);
      }
    }
    switch (name) {
      case "json_object_keys" -> values.set(0, "{\"a\": 1}");
      case "make_timestamp" -> values.set(0, 2024L);
      case "width_bucket" -> values.set(2, 1.0);
      default -> {}
    }
    return values;
  }

  private static @Nullable Object invoke(
      Signature signature, List<Type> types, List<@Nullable Object> values)
      throws ReflectiveOperationException {
    List<@Nullable Object> passed = new ArrayList<>();
    int next = 0;
    for (Slot slot : signature.parameters()) {
      Passing passing = slot.passing();
      Object value = passing.isArgument() ? values.get(next++) : null;
      if (value == null && passing.isArgument() && !passing.takesNull()) {
        return null;
      }
      passed.add(
          switch (passing.mode()) {
            case ZONE -> ZoneOffset.UTC;
            case TYPE -> types.get(0);
            case BIG_DECIMAL -> value;
            case PREPARED -> passing.javaType().getConstructor(String.class).newInstance(value);
            default -> JavaValues.toCarrier(types.get(next - 1), value);
          });
    }
    if (signature.method().isVarArgs()) {
      Object rest = Array.newInstance(signature.arguments().get(next - 1).passing().javaType(), 1);
      Array.set(rest, 0, passed.set(passed.size() - 1, rest));
    }
    return signature.method().invoke(null, passed.toArray());
  }
}
