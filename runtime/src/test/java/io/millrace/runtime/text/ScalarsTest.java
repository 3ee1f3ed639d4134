package io.millrace.runtime.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScalarsTest {
  @ParameterizedTest
  @CsvSource({
    "' 42 ', 42",
    "+7, 7",
    "-007, -7",
    "2.0, 2",
    "1e3, 1000",
    "1.5E+1, 15",
    "0e-999999, 0",
    "-9223372036854775808, -9223372036854775808",
    "9223372036854775807, 9223372036854775807"
  })
  void readsWholeNumbers(String text, long expected) {
    assertThat(Scalars.parseLong(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2.3, has a fraction",
    "1e-999999999, has a fraction",
    "1e999999999, too large",
    "9223372036854775808, too large",
    "2147483648, use BIGINT",
    "'1,234', decimal or grouping",
    "NaN, is not an INT"
  })
  void neverBendsAnInt(String text, String message) {
    assertThatThrownBy(() -> Scalars.parseInt(text))
        .isInstanceOf(ValueException.class)
        .hasMessageContainingAll("'" + text + "'", message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", "-", ".", "-.", "1d", "1f", "0x1p3", "1e", "e1", "1.2.3", "١", "1e999", "1e-999"
      })
  void refusesWhatIsNotADouble(String text) {
    assertThatThrownBy(() -> Scalars.parseDouble(text)).isInstanceOf(ValueException.class);
    assertThatThrownBy(() -> Scalars.parseFloat(text)).isInstanceOf(ValueException.class);
  }

  @Test
  void shortensAndEscapesTheTextThatItCites() {
    assertThatThrownBy(() -> Scalars.parseLong("\033[2J" + "9".repeat(1_000_000)))
        .message()
        .startsWith("'\\u001b[2J999")
        .hasSizeLessThan(200);
  }

  @Test
  void readsBooleansAndNamedNumbers() {
    assertThat(Scalars.parseBoolean(" TRUE ")).isTrue();
    assertThat(Scalars.parseBoolean("no")).isFalse();
    assertThatThrownBy(() -> Scalars.parseBoolean("2")).hasMessageContaining("true or false");
    assertThat(Scalars.parseDouble("nan")).isNaN();
    assertThat(Scalars.parseFloat("-Inf")).isEqualTo(Float.NEGATIVE_INFINITY);
  }

  @Test
  void readsTheNearestDouble() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      long digits = random.nextLong() >> random.nextInt(64);
      String text = BigDecimal.valueOf(digits, random.nextInt(20)).toPlainString();
      assertThat(Scalars.parseDouble(text)).as(text).isEqualTo(Double.parseDouble(text));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-0",
        "10",
        "0.1",
        "-10.5",
        "12345678.9",
        "0.0000001",
        "1.5e-8",
        "282879384806159000",
        "100000000000000000000",
        "1e21",
        "2e23",
        "5e-324",
        "NaN",
        "-Infinity"
      })
  void writesTheShortestText(String text) {
    assertThat(Scalars.format(Scalars.parseDouble(text))).isEqualTo(text);
  }

  @Test
  void writtenNumbersReadBack() {
    Random random = new Random(2);
    for (int i = 0; i < 5_000; i++) {
      Double wide = Double.longBitsToDouble(random.nextLong());
      Float narrow = Float.intBitsToFloat(random.nextInt());
      assertThat((Double) Scalars.parseDouble(Scalars.format(wide))).isEqualTo(wide);
      assertThat((Float) Scalars.parseFloat(Scalars.format(narrow))).isEqualTo(narrow);
    }
    assertThat(Scalars.format(0.1f)).isEqualTo("0.1");
  }
}
