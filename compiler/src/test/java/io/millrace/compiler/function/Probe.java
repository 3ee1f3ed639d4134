package io.millrace.compiler.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Column;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Rejection;
import io.millrace.api.Row;
import io.millrace.api.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries over a stream {@code s}, whose columns {@code c0, c1, ...} are a call's arguments.
 */
final class Probe {
  private Probe() {}

  private static boolean isOperator(String name) {
    return !Character.isLetter(name.charAt(0)) || name.equals("like") || name.equals("ilike");
  }

  static String call(String name, int arguments) {
    return call(name, IntStream.range(0, arguments).mapToObj(i -> "c" + i).toList());
  }

  static String call(String name, List<String> arguments) {
    return isOperator(name)
        ? String.join(" " + name + " ", arguments)
        : name + "(" + String.join(", ", arguments) + ")";
  }

  /** The first column of each result. The rows are a second apart, and none may be rejected. */
  static List<@Nullable Object> run(
      String query, List<Type> types, List<List<@Nullable Object>> rows) {
    List<Column> columns = new ArrayList<>(List.of(Column.of("ts", Type.TIMESTAMP)));
    types.forEach(type -> columns.add(Column.of("c" + (columns.size() - 1), type)));
    List<@Nullable Object> results = new ArrayList<>();
    List<Rejection> rejections = new ArrayList<>();
    try (Engine engine = Millrace.newEngine(new EngineOptions().onRejection(rejections::add))) {
      Input<Map<String, ?>> input = engine.registerStream("s", columns, EventTime.timeBy("ts"));
      engine.query(query).subscribeToChanges(Row.class, change -> results.add(change.row().get(0)));
      for (int i = 0; i < rows.size(); i++) {
        Map<String, @Nullable Object> row = new HashMap<>();
        row.put("ts", Instant.ofEpochSecond(i + 1));
        rows.get(i).forEach(value -> row.put("c" + (row.size() - 1), value));
        input.send(row);
      }
      engine.endInput(Ending.AT_LAST_ROW);
    }
    assertThat(rejections).as(query).isEmpty();
    return results;
  }

  /** The type that stands for a pattern, where every variable is the given type. */
  static Type typeOf(TypePattern pattern, Type variable) {
    if (pattern instanceof TypePattern.AnyDecimal decimal) {
      return Type.decimal(decimal.compactOnly() ? 9 : 20, 2);
    }
    return requireNonNull(pattern.instantiate(Map.of("T", variable, "K", variable, "V", variable)));
  }

  /** A value of the type, which grows with n. */
  static Object sample(Type type, int n) {
    return switch (type.kind()) {
      case BOOLEAN -> n % 2 == 0;
      case INT -> n;
      case BIGINT -> (long) n;
      case DECIMAL -> BigDecimal.valueOf(125L * n, 2);
      case FLOAT -> n / 8f;
      case DOUBLE -> n / 8d;
      case VARCHAR -> "ab" + n;
      case VARBINARY -> ("abc" + n).getBytes(UTF_8);
      case DATE -> LocalDate.of(2024, 1, 30).plusDays(n);
      case TIMESTAMP -> Instant.parse("2024-01-30T10:20:30Z").plusSeconds(4_000L * n);
      case INTERVAL -> Duration.ofMinutes(45L * n);
      case ARRAY -> List.of(sample(type.member(0), n + 1), sample(type.member(0), 2));
      case MAP -> Map.of(sample(type.member(0), 2), sample(type.member(1), n));
      case ROW -> type.members().stream().map(field -> sample(field.type(), n)).toList();
    };
  }
}
