package io.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.testing.ScriptCase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ExamplesTest {
  @TestFactory
  Stream<DynamicTest> examples() throws IOException {
    return ScriptCase.read(Path.of("tests")).stream()
        .map(test -> dynamicTest(test.toString(), test::run));
  }

  @Test
  void everyExampleHasAScript() {
    assertThat(new File(".").list((directory, name) -> name.endsWith(".cql")))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(Path.of("tests", name + "test")).exists());
  }
}
