package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.DeploymentException;
import io.millrace.api.Type;
import io.millrace.spi.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFileTest {
  private static final List<Field> FIELDS = List.of(Reading.field("n", Type.INT));

  private final InputStream standardInput = System.in;
  @TempDir Path directory;

  @AfterEach
  void restoreStandardInput() {
    System.setIn(standardInput);
  }

  /** Like a pipe, this has nothing available between two parts. */
  private static void pipe(Stream<byte[]> parts) {
    System.setIn(
        new SequenceInputStream(
            Collections.enumeration(parts.map(ByteArrayInputStream::new).toList())));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"n\n1\n/2\r\n/3\n", "{\"n\":1}\n/{\"n\":2}\n/{\"n\":3}\n"})
  void handsOverEachRowBeforeItWaits(String text) throws IOException {
    pipe(Stream.of(text.split("/")).map(part -> part.getBytes(UTF_8)));
    assertThat(Reading.of("-", FIELDS).rowsWhenIdle).containsExactly(1, 2, 3);
  }

  @Test
  void readsEveryMemberOfAGzippedPipe() throws IOException {
    pipe(Stream.of(gzip("n\n1\n"), gzip("2\n")));
    assertThat(Reading.of("-", FIELDS).rows).containsExactly("2: 1", "3: 2");
  }

  @Test
  void aGzippedFileThatIsCutShortFails() throws IOException {
    byte[] whole = gzip("n\n" + "1\n".repeat(100_000));
    Path file = Files.write(directory.resolve("a.csv.gz"), Arrays.copyOf(whole, whole.length - 9));
    assertThatThrownBy(() -> Reading.of(file, FIELDS))
        .hasMessageContaining("a.csv.gz: it is cut short");
  }

  @Test
  void aMissingFileOrADirectoryIsRefused() {
    assertThatThrownBy(() -> Reading.of(directory.resolve("a.csv"), FIELDS))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining("a.csv: no such file");
    assertThatThrownBy(() -> Reading.of(directory, FIELDS)).hasMessageContaining("a directory");
  }
}
