package io.millrace.server.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.server.core.Delivery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  private static final String FIRST = "0000000000000000000.log";

  @TempDir private Path folder;

  /** Gives what is replayed from that number on, and then adds the bodies. */
  private List<String> resume(long from, String... bodies) throws IOException {
    List<String> replayed = new ArrayList<>();
    try (Journal journal = new Journal(folder, from)) {
      journal.replay(
          (time, rows) -> replayed.add(new String(((Delivery.Rows) rows).body(), UTF_8)));
      for (String body : bodies) {
        journal.append(
            Instant.EPOCH, new Delivery.Rows("s", null, UTF_8, null, body.getBytes(UTF_8)));
      }
    }
    return replayed;
  }

  @Test
  void aWriteThatIsCutOffAnywhereLosesOnlyItself() throws IOException {
    resume(0, "one", "two");
    byte[] whole = Files.readAllBytes(folder.resolve(FIRST));
    int second = 8 + (whole.length - 8) / 2;
    for (int length = second; length < whole.length; length++) {
      for (int zeros : new int[] {0, 100}) {
        Files.write(
            folder.resolve(FIRST), Arrays.copyOf(Arrays.copyOf(whole, length), length + zeros));
        assertThat(resume(0, "three")).containsExactly("one");
        assertThat(resume(0)).containsExactly("one", "three");
        Files.delete(folder.resolve("0000000000000000001.log"));
        Files.delete(folder.resolve("0000000000000000002.log"));
      }
    }
  }

  @Test
  void aFlippedBitAnywhereIsRefused() throws IOException {
    resume(0, "one", "two");
    byte[] whole = Files.readAllBytes(folder.resolve(FIRST));
    for (int at = 0; at < whole.length; at++) {
      byte[] damaged = whole.clone();
      damaged[at] ^= (byte) (1 << at % 8);
      Files.write(folder.resolve(FIRST), damaged);
      assertThatIOException()
          .isThrownBy(() -> resume(0))
          .withMessageContaining(FIRST + " is damaged");
    }
  }

  @Test
  void startsWhereTheCheckpointEndsAndMissesNoFile() throws IOException {
    resume(0, "one", "two");
    resume(0, "three");
    assertThat(resume(1)).containsExactly("two", "three");
    Files.delete(folder.resolve(FIRST));
    assertThat(resume(2)).containsExactly("three");
    assertThatIOException()
        .isThrownBy(() -> resume(1))
        .withMessageContaining("requests are missing");
  }
}
