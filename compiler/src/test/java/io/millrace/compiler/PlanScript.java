package io.millrace.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.compiler.bind.BoundProgram;
import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.plan.Plan;
import io.millrace.runtime.program.Compiler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A file of queries and their plans. A case is a line {@code # title}, a query, a line {@code --},
 * and what the test must make of that query, or its error.
 */
public final class PlanScript {
  private static final String INPUTS =
      """
      CREATE STREAM s (ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE) TIME BY ts;
      CREATE STREAM u (uts TIMESTAMP, uk VARCHAR, w INT) TIME BY uts;
      CREATE RELATION rates (rts TIMESTAMP, ccy VARCHAR PRIMARY KEY, rate DOUBLE) TIME BY rts;
      CREATE TABLE labels (code VARCHAR PRIMARY KEY, label VARCHAR);
      """;

  private PlanScript() {}

  /** One test for each case of {@code plans/<name>.txt}. */
  public static Stream<DynamicTest> cases(String name, Function<BoundQuery, String> show) {
    return Arrays.stream(read(name).split("(?m)^# ", -1))
        .skip(1)
        .map(text -> {
          String[] titled = text.split("\n", 2);
          String[] parts = titled[1].split("(?m)^--\n", 2);
          return dynamicTest(
              name + ": " + titled[0],
              () ->
                  assertThat(outcome(parts[0], show).strip())
                      .as("%s: %s", name, titled[0])
                      .isEqualTo(parts[1].strip()));
        });
  }

  private static String read(String name) {
    try (InputStream in = PlanScript.class.getResourceAsStream("/plans/" + name + ".txt")) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String outcome(String query, Function<BoundQuery, String> show) {
    BoundProgram program =
        BoundProgram.of(Compiler.Request.of(INPUTS + query, "plan", Path.of("")));
    return program.errors().isEmpty()
        ? show.apply(program.queries().get(0))
        : "error: " + program.errors().get(0).getMessage();
  }

  /** One operator a line. Only the inputs of an operator that has several are indented. */
  public static String text(Plan plan, Function<Plan, String> line) {
    List<Plan> inputs = plan.inputs();
    return inputs.stream()
        .map(input -> text(input, line))
        .map(input -> inputs.size() == 1 ? input : "- " + input.indent(2).substring(2))
        .collect(joining("", line.apply(plan) + "\n", ""));
  }

  public static String text(Plan plan) {
    return text(plan, Plan::describe);
  }

  /** Two plans side by side, or one if they read the same. */
  public static String beforeAndAfter(Plan before, Plan after) {
    List<String> left = ("BEFORE\n" + text(before)).lines().toList();
    List<String> right = ("AFTER\n" + text(after)).lines().toList();
    if (text(before).equals(text(after))) {
      return "UNCHANGED\n" + text(before);
    }
    String format = "%-" + left.stream().mapToInt(String::length).max().orElseThrow() + "s | %s";
    return IntStream.range(0, Math.max(left.size(), right.size()))
        .mapToObj(i -> format.formatted(lineOf(left, i), lineOf(right, i)).stripTrailing())
        .collect(joining("\n"));
  }

  private static String lineOf(List<String> lines, int index) {
    return index < lines.size() ? lines.get(index) : "";
  }
}
