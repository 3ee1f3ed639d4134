package io.millrace.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.millrace.Millrace;
import io.millrace.api.CompileException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Without its limit, most of these texts would never finish compiling. */
class LimitsTest {
  static Stream<Arguments> texts() {
    String view = "CREATE VIEW v0 AS SELECT v FROM s;";
    String function = "CREATE FUNCTION f0(x INT) AS x;";
    return Stream.of(
        arguments("30,000,000 characters", " ".repeat(30_000_000)),
        arguments("nested more than 200 deep", "SELECT " + "(".repeat(201)),
        arguments("nested more than 200 deep", "CREATE STREAM u (a " + "ARRAY<".repeat(20_000)),
        arguments("ARRAY<INT>", "CREATE STREAM u (a " + "LIST<".repeat(100_000)),
        arguments("2,000 operators", "SELECT v" + " + v".repeat(2_001) + " FROM s"),
        arguments("2,000 operators", "SELECT " + "NOT ".repeat(2_001) + "TRUE FROM s"),
        arguments("2,000 operators", "SELECT v" + " IS NULL".repeat(2_001) + " FROM s"),
        arguments("5,000 columns", "CREATE STREAM u (" + steps(5_000, "c%2$d INT, ") + "c INT)"),
        arguments("5,000 columns", "SELECT *" + ", *".repeat(5_000) + " FROM s"),
        arguments("type is nested more than 50", "CREATE STREAM u (a INT" + "[]".repeat(51) + ")"),
        arguments(
            "5,000 parts",
            view + steps(40, "CREATE VIEW v%2$d AS SELECT ROW(v, v) AS v FROM v%1$d;")),
        arguments(
            "500 sources",
            view
                + steps(40, "CREATE VIEW v%2$d AS SELECT v FROM v%1$d UNION SELECT v FROM v%1$d;")),
        arguments(
            "nested more than 50 deep",
            function + steps(200, "CREATE FUNCTION f%2$d(x INT) AS f%1$d(x);")),
        arguments(
            "100,000 terms",
            function + steps(40, "CREATE FUNCTION f%2$d(x INT) AS f%1$d(f%1$d(x));")),
        arguments(
            "100,000 terms", "SELECT v AS a0" + steps(40, ", a%1$d + a%1$d AS a%2$d") + " FROM s"),
        arguments("no closing */", "/* ".repeat(300_000)));
  }

  /** The pattern takes a number and the next. */
  private static String steps(int count, String pattern) {
    return IntStream.range(0, count).mapToObj(i -> pattern.formatted(i, i + 1)).collect(joining());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("texts")
  void isRefused(String limit, String text) {
    assertThatThrownBy(() -> Millrace.compile("CREATE STREAM s (v INT);" + text))
        .isInstanceOf(CompileException.class)
        .hasMessageContaining(limit);
  }

  @Test
  void onlyTheFirstHundredSyntaxErrorsAreReported() {
    assertThatThrownBy(() -> Millrace.compile("x;\n".repeat(1_000))).message().hasLineCount(300);
  }
}
