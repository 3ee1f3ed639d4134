package io.millrace.compiler.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FindingsTest {
  static File[] statements() {
    return new File("src/test/resources/fuzz/statements").listFiles();
  }

  static File[] values() {
    return new File("src/test/resources/fuzz/values").listFiles();
  }

  @ParameterizedTest
  @MethodSource
  void statements(File finding) throws IOException {
    byte[] input = Files.readAllBytes(finding.toPath());
    assertThatCode(() -> StatementTarget.fuzzerTestOneInput(input)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @MethodSource
  void values(File finding) throws IOException {
    byte[] input = Files.readAllBytes(finding.toPath());
    assertThatCode(() -> ValueTarget.fuzzerTestOneInput(input)).doesNotThrowAnyException();
  }
}
