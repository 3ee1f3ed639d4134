package io.millrace.compiler.script;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.compiler.CqlCompiler;
import io.millrace.testing.ScriptCase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ScriptsTest {
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```cqltest\n(.*?)```");

  /** The property {@code script} picks one file of the directory. */
  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    return tests(ScriptCase.read(Path.of("src/test/cql", System.getProperty("script", ""))));
  }

  /** The first example of a page declares the inputs of the others. */
  @TestFactory
  Stream<DynamicTest> examplesOfTheManual() throws IOException {
    List<ScriptCase> cases = new ArrayList<>();
    for (String name : new File("../docs").list((_, page) -> page.endsWith(".md"))) {
      if (name.equals("test-scripts.md") || examples(name).findAny().isEmpty()) {
        continue;
      }
      String script = examples(name).collect(joining("=== example in " + name + "\n"));
      cases.addAll(ScriptCase.parse(script, name, Path.of("..")));
    }
    examples("test-scripts.md")
        .forEach(
            script -> cases.addAll(ScriptCase.parse(script, "test-scripts.md", Path.of(".."))));
    return tests(cases);
  }

  private static Stream<String> examples(String page) throws IOException {
    return EXAMPLE
        .matcher(Files.readString(Path.of("../docs", page)))
        .results()
        .map(block -> block.group(1));
  }

  private static Stream<DynamicTest> tests(List<ScriptCase> cases) {
    return cases.stream().map(test -> dynamicTest(test.toString(), () -> check(test)));
  }

  private static void check(ScriptCase test) {
    try {
      test.run();
    } catch (RuntimeException e) {
      throw new AssertionError(test + ": " + e, e);
    }
    try {
      test.run(CqlCompiler.withoutRewrites());
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(test + ", without rewrites: " + e, e);
    }
    try {
      test.run(new CqlCompiler(), 3);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(test + ", in shards: " + e, e);
    }
  }
}
