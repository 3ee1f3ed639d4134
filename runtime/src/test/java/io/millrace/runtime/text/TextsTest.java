package io.millrace.runtime.text;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.ValueException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextsTest {
  @ParameterizedTest
  @CsvSource({
    "BOOLEAN, Yes, true",
    "INT, 2.0, 2",
    "BIGINT, -7, -7",
    "FLOAT, 0.10, 0.1",
    "DOUBLE, 1e3, 1000",
    "DECIMAL, 1.500, 1.50",
    "DECIMAL, -999.99, -999.99",
    "DECIMAL, 0e999999999, 0.00",
    "VARCHAR, ' a ', ' a '",
    "VARBINARY, AP8=, AP8=",
    "DATE, 0001-01-01, 0001-01-01",
    "DATE, 31 December 9999, 9999-12-31",
    "DATE, 2024-03-01T00:00:00+05:00, 2024-03-01",
    "TIMESTAMP, 2024-03-01 09:00, 2024-03-01T09:00:00Z",
    "INTERVAL, 5 MINUTES, PT5M",
    "INTERVAL, 1h30m, PT1H30M",
    "INTERVAL, 1.5 weeks, PT252H",
    "INTERVAL, 1 day 02:00:00.25, PT26H0.25S",
    "INTERVAL, -01:30, -PT1H30M",
    "INTERVAL, P1DT1S, PT24H1S"
  })
  void writesWhatReadsBack(Type.Kind kind, String text, String written) {
    Object carrier = Texts.parse(type(kind), text, UTC);
    assertThat(Texts.format(type(kind), carrier)).isEqualTo(written);
    assertThat(Texts.parse(type(kind), written, UTC)).isEqualTo(carrier);
  }

  @ParameterizedTest
  @CsvSource({
    "DECIMAL, 1.005, more digits after its point",
    "DECIMAL, 1e-999999999, more digits after its point",
    "DECIMAL, 1000, too large",
    "DECIMAL, 1e999999999, too large",
    "VARBINARY, ?, base64",
    "DATE, 2024-03-01 09:00, use TIMESTAMP",
    "DATE, 01/02/2024, FORMAT",
    "INTERVAL, 5, 5 minutes",
    "INTERVAL, 1 month, nanoseconds to weeks",
    "INTERVAL, 0.5 ns, whole nanoseconds",
    "INTERVAL, 99999 weeks, 292 years"
  })
  void neverBendsAValue(Type.Kind kind, String text, String message) {
    assertThatThrownBy(() -> Texts.parse(type(kind), text, UTC))
        .isInstanceOf(ValueException.class)
        .hasMessageContainingAll("'" + text + "'", message);
  }

  @Test
  void writesNestedValuesAsJson() {
    Type type =
        Type.row(
            List.of(
                Column.of("a\"", Type.array(Type.DOUBLE)),
                Column.of("m", Type.map(Type.INT, Type.INTERVAL)),
                Column.of("s", Type.VARCHAR)));
    List<Object> value =
        List.of(Arrays.asList(1.5, null, Double.NaN), Map.of(1, Duration.ofHours(1)), "\\\n\0");
    assertThat(Texts.format(type, JavaValues.toCarrier(type, value)))
        .isEqualTo(
            "{\"a\\\"\":[1.5,null,\"NaN\"],\"m\":{\"1\":\"PT1H\"},\"s\":\"\\\\\\n\\u0000\"}");
  }

  private static Type type(Type.Kind kind) {
    return kind == Type.Kind.DECIMAL ? Type.decimal(5, 2) : Type.simple(kind);
  }
}
