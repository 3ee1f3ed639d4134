package io.millrace.compiler.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.Millrace;
import io.millrace.compiler.CqlCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptsTest {
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```cqltest\n(.*?)```");

  @TestFactory
  List<DynamicNode> scripts() throws IOException {
    List<DynamicNode> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/cql"))) {
      for (Path file : files.sorted().toList()) {
        scripts.add(dynamicContainer(file.getFileName().toString(), tests(Files.readString(file))));
      }
    }
    return scripts;
  }

  /** The first example of a page declares the inputs of the others. */
  @TestFactory
  List<DynamicNode> examplesOfTheManual() throws IOException {
    List<DynamicNode> pages = new ArrayList<>();
    for (String name : List.of("language.md", "time.md", "other-engines.md")) {
      String script =
          EXAMPLE
              .matcher(Files.readString(Path.of("../docs", name)))
              .results()
              .map(block -> block.group(1))
              .collect(joining("=== example in " + name + "\n"));
      pages.add(dynamicContainer(name, tests(script)));
    }
    return pages;
  }

  @Test
  void theExampleOfTheFormatPasses() throws IOException {
    Matcher example = EXAMPLE.matcher(Files.readString(Path.of("../docs/test-scripts.md")));
    assertThat(example.find()).isTrue();
    assertThat(Script.cases(example.group(1))).hasSize(3).allSatisfy(ScriptsTest::check);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"< @1 8", "< @2 7", "< @1 + 7", "< nothing", "< 7\n< 7", "< 7\n! failed", ""})
  void aWrongExpectationFails(String expectation) {
    String script =
        "=== wrong\nCREATE STREAM s (ts TIMESTAMP, v INT) TIME BY ts; SELECT v FROM s;\n> s 1, 7\n";
    check(Script.cases(script + "< @1 7").get(0));
    assertThatThrownBy(() -> check(Script.cases(script + expectation).get(0)))
        .isInstanceOf(AssertionError.class);
  }

  private static Stream<DynamicTest> tests(String script) {
    List<Script.Case> cases = Script.cases(script);
    assertThat(cases).isNotEmpty();
    return cases.stream().map(test -> dynamicTest(test.title(), () -> check(test)));
  }

  private static void check(Script.Case test) {
    String stage = "";
    try {
      Run.check(test, Millrace::compile);
      stage = ", without rewrites";
      Run.check(test, CqlCompiler.withoutRewrites()::compile);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(test.title() + stage + ": " + e, e);
    }
  }
}
