package io.millrace.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** From a topic to topics, in a process that is killed. {@code -Dkills=50} kills it more often. */
class CrashTest extends WithCluster {
  private static final int KILLS = Integer.getInteger("kills", 4);
  private static final int WINDOW = 100;

  @TempDir Path folder;
  private Process process;
  private String input;
  private String copies;
  private String sums;
  private int sent;

  /** Runs a text with its state in a folder. */
  static final class Pipeline {
    public static void main(String[] arguments) {
      EngineOptions options =
          new EngineOptions()
              .threadConfined()
              .stateFolder(Path.of(arguments[0]))
              .checkpointEvery(Duration.ofMillis(10));
      try (Engine engine = Millrace.newEngine(options)) {
        engine.deploy(engine.compile(arguments[1])).run(Ending.AT_LAST_ROW);
      }
    }
  }

  @Test
  @Timeout(240)
  void nothingIsLostOrRepeatedAcrossKillsAndABrokerRestart() throws Exception {
    input = cluster.newTopic(3);
    copies = cluster.newTopic(2);
    sums = cluster.newTopic(1);
    Random random = new Random(9);
    for (int life = 0; life < KILLS; life++) {
      start();
      feedUntilRowsComeOut();
      if (life == 1) {
        cluster.broker.close();
        cluster.broker.start();
        feedUntilRowsComeOut();
      }
      feed(random.nextInt(200));
      kill();
    }
    start();
    int windows = sent / WINDOW + 1;
    while (sent < windows * WINDOW + 3) {
      send();
    }
    await(() -> isAlive() && numbers(copies).size() >= sent && numbers(sums).size() >= windows);

    assertThat(numbers(copies).stream().sorted().toList())
        .isEqualTo(LongStream.range(0, sent).boxed().toList());
    assertThat(numbers(sums))
        .isEqualTo(
            LongStream.range(0, windows)
                .mapToObj(w -> LongStream.range(w * WINDOW, (w + 1) * WINDOW).sum())
                .toList());
    await(() -> shownToGroup() == sent);
  }

  private long shownToGroup() throws Exception {
    return cluster
        .admin
        .listConsumerGroupOffsets(input)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  private void start() throws IOException {
    String text =
        stream(input, "LATENESS 0", "\"group.id\" = " + input)
            + "SELECT n FROM s INTO KAFKA '%s' WITH (key = '{{n}}');"
                .formatted(cluster.address(copies))
            + "SELECT SUM(n) AS n FROM s [TUMBLE %d SECONDS] INTO KAFKA '%s'"
                .formatted(WINDOW, cluster.address(sums));
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Pipeline.class.getName(),
                folder.resolve("state").toString(),
                text)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
  }

  @AfterEach
  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  private boolean isAlive() throws IOException {
    assertThat(process.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
    return true;
  }

  /** Rows keep coming, so that a kill finds a checkpoint or a transaction under way. */
  private void feedUntilRowsComeOut() throws Exception {
    int before = sent;
    await(() -> {
      feed(200);
      return isAlive() && numbers(copies).size() > before;
    });
  }

  private void feed(int rows) throws InterruptedException {
    for (int i = 0; i < rows; i++) {
      send();
      Thread.sleep(1);
    }
  }

  private void send() {
    cluster.send(input, sent % 3, row(sent, sent));
    sent++;
  }

  private static List<Long> numbers(String topic) {
    return cluster.values(topic).stream()
        .map(v -> Long.valueOf(v.replaceAll(".*:|}", "")))
        .toList();
  }
}
