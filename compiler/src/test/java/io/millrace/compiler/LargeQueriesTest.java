package io.millrace.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.Row;
import io.millrace.runtime.program.CompiledProgram;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;

/** Very large queries give the right answers, from methods that the JIT accepts. */
class LargeQueriesTest {
  /** HotSpot interprets any longer method. */
  private static final int LONGEST_METHOD = 8_000;

  private static final int COLUMNS = 1_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT %s FROM s",
        "ISTREAM(SELECT %s FROM s [ROWS 1])",
        "ISTREAM(SELECT DISTINCT %s FROM s [RANGE 1])",
        "ISTREAM(SELECT %s FROM s [RANGE 1] JOIN (SELECT c0 AS k FROM s [ROWS 1]) ON k = c0)"
      })
  void aThousandColumns(String query) {
    assertColumns(query.formatted(list(COLUMNS, ", ", i -> "c" + i + " * 2")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[ROWS 1]", "[RANGE 1 SLIDE 1]", "[PARTITION BY 0 = 0 ROWS 1]"})
  void aThousandAggregates(String window) {
    String calls = list(COLUMNS, ", ", i -> (i % 2 == 0 ? "SUM" : "MAX") + "(c" + i + ") * 2");
    assertColumns("RSTREAM(SELECT " + calls + " FROM s " + window + ")");
  }

  private static void assertColumns(String query) {
    List<Map<String, Object>> rows = List.of(new HashMap<>(), new HashMap<>());
    for (int i = 0; i < COLUMNS; i++) {
      rows.get(0).put("c" + i, i);
      rows.get(1).put("c" + i, i + 7);
    }

    List<Row> results = run(list(COLUMNS, ", ", i -> "c" + i + " BIGINT"), query, rows);

    assertThat(results).hasSize(2);
    for (int i = 0; i < COLUMNS; i++) {
      assertThat(results.get(0).getLong(i)).isEqualTo(2L * i);
      assertThat(results.get(1).getLong(i)).isEqualTo(2L * (i + 7));
    }
  }

  @ParameterizedTest
  @CsvSource({"CASE v, WHEN %d", "CASE, WHEN v <= %d"})
  void aCaseOfFiveThousandBranches(String start, String when) {
    String branches = list(5_000, " ", i -> when.formatted(i) + " THEN 'n" + i + "'");

    assertThat(values(start + " " + branches + " ELSE 'other' END", 0, 2_500, 4_999, 5_000, null))
        .containsExactly("n0", "n2500", "n4999", "other", "other");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {"v; %d", "'n' || v; 'n%d'", "2 * v; v + %d"})
  void anInListOfTenThousandValues(String tested, String item) {
    String items = list(10_000, ", ", i -> item.formatted(3 * i));

    assertThat(values(tested + " IN (" + items + ")", 0, 1, 29_997, 30_000, null))
        .containsExactly(true, false, true, false, null);
  }

  private static List<@Nullable Object> values(String expression, @Nullable Integer... inputs) {
    List<Map<String, Object>> rows =
        Stream.of(inputs)
            .map(v -> v == null ? Map.<String, Object>of() : Map.<String, Object>of("v", v))
            .toList();
    return run("v INT", "SELECT " + expression + " FROM s", rows).stream()
        .map(row -> row.get(0))
        .toList();
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  private static List<Row> run(String columns, String query, List<Map<String, Object>> rows) {
    CompiledProgram program =
        new CqlCompiler()
            .compile("CREATE STREAM s (ts TIMESTAMP, " + columns + ") TIME BY ts; " + query);
    program.classes().values().forEach(LargeQueriesTest::assertShortMethods);
    List<Row> results = new ArrayList<>();
    try (Engine engine = Millrace.newEngine()) {
      engine.deploy(program).query("q1").subscribe(Row.class, results::add);
      for (int i = 0; i < rows.size(); i++) {
        Map<String, Object> row = new HashMap<>(rows.get(i));
        row.put("ts", Instant.ofEpochSecond(i));
        engine.input("s").send(row);
      }
      engine.endInput(Ending.AT_LAST_ROW);
    }
    return results;
  }

  private static void assertShortMethods(byte[] bytecode) {
    Map<String, CodeSizeEvaluator> sizes = new HashMap<>();
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return sizes.computeIfAbsent(name + descriptor, _ -> new CodeSizeEvaluator(null));
          }
        };
    new ClassReader(bytecode).accept(methods, 0);
    sizes.keySet().removeIf(name -> name.startsWith("<"));
    sizes.forEach(
        (name, size) -> assertThat(size.getMaxSize()).as(name).isLessThanOrEqualTo(LONGEST_METHOD));
  }
}
