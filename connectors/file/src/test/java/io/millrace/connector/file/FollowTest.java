package io.millrace.connector.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.Type;
import io.millrace.spi.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each step is taken when the source has caught up with the last. */
@Timeout(60)
class FollowTest {
  private static final List<Field> FIELDS =
      List.of(Reading.field("n", Type.INT), Reading.field("s", Type.VARCHAR));

  @TempDir Path directory;

  private interface Step {
    void take() throws IOException;
  }

  private Reading follow(String name, Step... steps) throws IOException {
    Iterator<Step> next = List.of(steps).iterator();
    Reading reading = new Reading(FIELDS.size());
    reading.whenIdle =
        () -> {
          if (!next.hasNext()) {
            throw new CancellationException();
          }
          try {
            next.next().take();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    assertThatThrownBy(() -> reading.read(directory.resolve(name), FIELDS, "follow", "true"))
        .isInstanceOf(CancellationException.class);
    return reading;
  }

  private void append(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), text, CREATE, APPEND);
  }

  private void rename(String name, String to) throws IOException {
    Files.move(directory.resolve(name), directory.resolve(to));
  }

  @Test
  void waitsForTheRestOfALine() throws IOException {
    append("a.csv", "n,");
    Reading reading =
        follow(
            "a.csv",
            () -> append("a.csv", "s\n1,a\n2"),
            () -> append("a.csv", "3,\"b\n"),
            () -> append("a.csv", "c\"\n4,d"));
    assertThat(reading.rows).containsExactly("2: 1|a", "3: 23|b\nc");
    assertThat(reading.rowsWhenIdle).containsExactly(0, 1, 1, 2);
    assertThat(reading.rejections).isEmpty();
  }

  @Test
  void readsBothFilesOfARotation() throws IOException {
    append("a.csv", "n,s\n1,a\n");
    Reading reading =
        follow(
            "a.csv",
            () -> rename("a.csv", "old"),
            () -> {
              append("old", "2,b\n");
              append("a.csv", "s,n\nc,3\n");
            },
            () -> append("old", "4,d\n"));
    assertThat(reading.rows).containsExactly("2: 1|a", "3: 2|b", "2: 3|c", "4: 4|d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3,c\n", "3,c\n4,a longer line than before\n"})
  void startsATruncatedFileAgainUnderItsOldHeader(String text) throws IOException {
    append("a.csv", "n,s\n1,a\n2,hal");
    Reading reading = follow("a.csv", () -> Files.writeString(directory.resolve("a.csv"), text));
    assertThat(reading.rows).startsWith("2: 1|a", "1: 3|c").hasSize(1 + (int) text.lines().count());
    assertThat(reading.raws).containsExactly("2,hal");
    assertThat(reading.warnings).singleElement().asString().contains("truncated");
  }

  @Test
  void aGlobTakesNewFilesAndNoneTwice() throws IOException {
    Reading reading =
        follow(
            "a.log*",
            () -> append("a.log", "{\"n\":1}\n"),
            () -> {
              rename("a.log", "a.log.1");
              append("a.log", "{\"n\":2}\n");
            });
    assertThat(reading.rows)
        .filteredOn(row -> row.contains("|"))
        .containsExactly("1: 1|null", "1: 2|null");
  }

  @Test
  void readsABacklogOfManyTurns() throws IOException {
    append("a.csv", "n,s\n" + "1,é\n".repeat(200_000));
    assertThat(follow("a.csv").rowsWhenIdle).containsExactly(200_000);
  }
}
