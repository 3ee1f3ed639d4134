package io.millrace.compiler.property;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/** The types of random scalar expressions, each with a column and values that lie near edges. */
enum ScalarType {
  INT("i", "INT", 0, 1, -1, 2, 7, -13, 46_341, Integer.MAX_VALUE, Integer.MIN_VALUE),
  BIGINT("b", "BIGINT", 0L, 1L, -1L, 10L, 3_037_000_500L, 1L << 31, Long.MAX_VALUE, Long.MIN_VALUE),
  DOUBLE("d", "DOUBLE", 0.0, 1.0, -1.5, 0.1, 2.5, 1234.567, -3e9, 1e-7),
  MONEY("m", "DECIMAL(9,2)", decimals("0.00 1.00 -1.50 0.05 2.50 -0.01 1234.56 9999999.99")),
  /** Too many digits for a long. */
  WIDE("w", "DECIMAL(24,4)", decimals("0.0000 1.0000 -2.5000 0.0050 -99999999999999999999.9999")),
  TEXT("s", "VARCHAR", "", "a", "abc", "Ab", " a b ", "a%", "é", "12", "-7", "2024-02-29"),
  BOOLEAN("p", "BOOLEAN", false, true),
  DATE("dt", "DATE", dates("1970-01-01 1969-12-31 2024-02-29 2023-12-31 2021-01-03 2000-03-01")),
  TIMESTAMP(
      "tm",
      "TIMESTAMP",
      Instant.EPOCH,
      Instant.parse("1969-12-31T23:59:59.999999999Z"),
      Instant.parse("2024-02-29T12:34:56.789Z"),
      Instant.parse("2023-12-31T23:00:00Z"));

  private final String prefix;
  private final String type;

  @SuppressWarnings("ImmutableEnumChecker") // An immutable list of immutable values.
  private final List<Object> values;

  ScalarType(String prefix, String type, Object... values) {
    this.prefix = prefix;
    this.type = type;
    this.values = List.of(values);
  }

  private static Object[] decimals(String texts) {
    return Arrays.stream(texts.split(" ", -1)).map(BigDecimal::new).toArray();
  }

  private static Object[] dates(String texts) {
    return Arrays.stream(texts.split(" ", -1)).map(LocalDate::parse).toArray();
  }

  /** Two columns: the first may be NULL, and the second is NOT NULL. */
  List<String> columns() {
    return List.of(prefix + "1", prefix + "2");
  }

  Sql type() {
    return Sql.spelled(type, this == TIMESTAMP ? "TIMESTAMP(9) WITH TIME ZONE" : type);
  }

  Object draw(Choices choices) {
    return choices.of(values);
  }

  /** A literal of exactly this type. */
  Sql literal(Choices choices) {
    Object value = draw(choices);
    return switch (this) {
      case TEXT -> Sql.of("'%s'", value);
      case BOOLEAN -> Sql.of("%s", value);
      case DATE -> Sql.of("DATE '%s'", value);
      case INT -> Sql.of("(%s)", Math.max((int) value, -Integer.MAX_VALUE));
      default -> Sql.of("CAST('%s' AS %s)", value, type());
    };
  }
}
