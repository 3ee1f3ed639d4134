package io.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.util.Throwables.getStackTrace;

import io.millrace.Millrace;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Row;
import io.millrace.spi.Reach;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSourceTest extends WithCluster {
  private static final String COUNTS = "SELECT COUNT(*) AS c FROM s [TUMBLE 10 SECONDS]";

  private final List<String> results = new CopyOnWriteArrayList<>();
  private final List<String> news = new CopyOnWriteArrayList<>();
  private final Engine engine =
      Millrace.newEngine(
          new EngineOptions()
              .onRejection(row -> news.add(row.toString()))
              .onWarning(news::add)
              .stateLimit(4 << 20));
  private Thread runner;

  @AfterEach
  void stop() throws InterruptedException {
    if (runner != null) {
      runner.interrupt();
      runner.join();
    }
    engine.close();
  }

  private Deployment deploy(String text) {
    cluster.producer.flush();
    Deployment deployment = engine.deploy(engine.compile(text));
    deployment.query("q1").subscribeToChanges(Row.class, c -> results.add(c.row().toString()));
    return deployment;
  }

  private void follow(String text) {
    Deployment deployment = deploy(text);
    runner =
        new Thread(() -> {
          try {
            deployment.run(Ending.AT_LAST_ROW);
          } catch (UncheckedIOException e) {
            news.add(e.getMessage());
          }
        });
    runner.start();
  }

  @Test
  void aBadRecordIsRejectedByPartitionAndOffset() throws Exception {
    String topic = cluster.newTopic(2);
    byte[] key = "k".getBytes(UTF_8);
    for (byte[] value :
        new byte[][] {
          "{\"v\":\"é\"}".getBytes(UTF_8),
          "{\"v\":".getBytes(UTF_8),
          null,
          "{\"v\":\"é\"}".getBytes(ISO_8859_1)
        }) {
      cluster.producer.send(new ProducerRecord<>(topic, 1, 1_500L, key, value)).get();
    }

    deploy(
            """
            CREATE STREAM s (v VARCHAR, _key VARCHAR, _timestamp TIMESTAMP, _partition INT, _offset BIGINT)
              FROM KAFKA '%s' WITH (stop = latest);
            SELECT * FROM s\
            """
                .formatted(cluster.address(topic)))
        .run(Ending.AT_LAST_ROW);

    assertThat(results)
        .containsExactly(
            "{v=é, _key=k, _timestamp=1970-01-01T00:00:01.5Z, _partition=1, _offset=0}");
    assertThat(news).hasSize(3);
    assertThat(news.get(0)).isEqualTo(topic + "-1:1: the JSON is cut short");
    assertThat(news.get(1)).startsWith(topic + "-1:2: the record has no value");
    assertThat(news.get(2)).isEqualTo(topic + "-1:3: the record is not UTF-8 text");
  }

  @Test
  void aRecordWithNoValueDeletesFromARelation() throws Exception {
    String topic = cluster.newTopic(1);
    byte[] value = row(0, 1).getBytes(UTF_8);
    cluster.producer.send(new ProducerRecord<>(topic, "a".getBytes(UTF_8), value)).get();
    cluster.producer.send(new ProducerRecord<>(topic, "b".getBytes(UTF_8), value)).get();
    cluster.producer.send(new ProducerRecord<>(topic, "a".getBytes(UTF_8), null)).get();

    deploy(
            "CREATE RELATION r (_key VARCHAR PRIMARY KEY, n INT) FROM KAFKA '%s' WITH (stop = latest);"
                    .formatted(cluster.address(topic))
                + "SELECT * FROM r")
        .run(Ending.AT_LAST_ROW);

    assertThat(results).containsExactly("{_key=b, n=1}");
  }

  @Test
  void abortedRecordsAreNotRead() throws Exception {
    String topic = cluster.newTopic(1);
    try (Producer<byte[], byte[]> producer =
        cluster.newProducer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      for (int n = 1; n <= 4; n++) {
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, row(n, n).getBytes(UTF_8))).get();
        if (n % 2 == 0) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
    }

    deploy(stream(topic, "", "stop = latest") + "SELECT n FROM s").run(Ending.AT_LAST_ROW);

    assertThat(results).containsExactly("{n=1}", "{n=3}");
  }

  @Test
  void eachPartitionHasItsOwnWatermark() throws Exception {
    String topic = cluster.newTopic(2);
    List.of(1, 11, 21).forEach(second -> cluster.send(topic, 0, row(second, 0)));
    follow(stream(topic, "LATENESS 0", "") + COUNTS);
    await(() -> news.stream().anyMatch(wait -> wait.contains(topic + "-1")));
    assertThat(results).isEmpty();

    List.of(2, 22).forEach(second -> cluster.send(topic, 1, row(second, 0)));
    await(() -> results.size() == 2);
    assertThat(results).containsExactly("{c=2}", "{c=1}");
  }

  @Test
  void anEmptyPartitionDoesNotStallAQueryWithIdleAfter() throws Exception {
    String topic = cluster.newTopic(2);
    List.of(1, 11, 21).forEach(second -> cluster.send(topic, 0, row(second, 0)));
    follow(stream(topic, "LATENESS 0 IDLE AFTER 200 MILLISECONDS", "") + COUNTS);

    await(() -> results.size() >= 2);
    assertThat(results).startsWith("{c=1}", "{c=1}");
  }

  @Test
  void aPartitionWithABacklogIsNotIdle() throws Exception {
    String topic = cluster.newTopic(3);
    for (int second = 0; second <= 50_000; second++) {
      cluster.send(topic, 0, row(second, 0));
      if (second % 10 == 0) {
        cluster.send(topic, 1, row(second, 0));
      }
    }
    follow(
        stream(topic, "LATENESS 0 IDLE AFTER 1 MILLISECOND", "\"max.poll.records\" = 50")
            + "SELECT COUNT(*) AS c FROM s [TUMBLE 10000 SECONDS]");

    await(() -> results.size() >= 5);
    assertThat(results).containsOnly("{c=11000}");
  }

  @Test
  void aPartitionThatIsFarAheadWaitsInTheBroker() throws Exception {
    String topic = cluster.newTopic(2);
    int rows = 200_000;
    for (int i = 1; i <= rows; i++) {
      cluster.send(topic, 0, row(i == rows ? 100 : 1, 1));
      cluster.send(topic, 1, row(i == rows ? 100 : 11, 1));
    }
    follow(stream(topic, "LATENESS 0", "") + "SELECT SUM(n) AS c FROM s [TUMBLE 10 SECONDS]");

    await(() -> results.size() == 2 || !runner.isAlive());
    assertThat(results).as("within the limit of state").containsExactly("{c=199999}", "{c=199999}");
  }

  @Test
  void itCanStartAtTheEndAndFindsNewPartitions() throws Exception {
    String topic = cluster.newTopic(1);
    cluster.send(topic, 0, row(1, 1));
    follow(
        stream(topic, "LATENESS 0", "start = latest, \"metadata.max.age.ms\" = 100")
            + "SELECT n FROM s");
    cluster.send(topic, 0, row(2, 2));
    await(() -> results.size() == 1);
    cluster.admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
    cluster.send(topic, 1, row(3, 3));

    await(() -> results.size() == 2);
    assertThat(results).containsExactly("{n=2}", "{n=3}");
  }

  @Test
  void aRunThatStartedAtTheEndGoesOnFromThereAfterAnEarlyCrash(@TempDir Path folder)
      throws Exception {
    String topic = cluster.newTopic(1);
    cluster.send(topic, 0, row(1, 1));
    cluster.producer.flush();
    String text = stream(topic, "LATENESS 0", "start = latest") + "SELECT n FROM s";
    Path crashed = Files.createDirectory(folder.resolve("crashed"));
    runUntil(folder.resolve("first"), text, () -> copy(folder.resolve("first"), crashed));
    cluster.send(topic, 0, row(2, 2));
    cluster.producer.flush();

    runUntil(crashed, text, () -> !results.isEmpty());

    assertThat(results).containsExactly("{n=2}");
  }

  private void runUntil(Path state, String text, BooleanSupplier isDone) {
    try (Engine kept =
        Millrace.newEngine(new EngineOptions().threadConfined().stateFolder(state))) {
      Deployment deployment = kept.deploy(kept.compile(text));
      deployment.query("q1").subscribe(Row.class, row -> results.add(row.toString()));
      deployment.onProgress(_ -> {
        if (isDone.getAsBoolean()) {
          Thread.currentThread().interrupt();
        }
      });
      assertThatThrownBy(() -> deployment.run(Ending.AT_LAST_ROW))
          .hasMessageContaining("interrupted");
      Thread.interrupted();
    }
  }

  /** Leaves what a crash at this moment would. */
  private static boolean copy(Path state, Path to) {
    try (Stream<Path> files = Files.list(state)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(file.getFileName()), REPLACE_EXISTING);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void recordsThatWereDeletedUnreadAreAnError() throws Exception {
    String topic = cluster.newTopic(1);
    List.of(1, 2).forEach(second -> cluster.send(topic, 0, row(second, 0)));
    Deployment deployment = deploy(stream(topic, "LATENESS 0", "") + "SELECT n FROM s");
    cluster
        .admin
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();

    assertThatThrownBy(() -> deployment.run(Ending.AT_LAST_ROW))
        .hasMessageContaining("deleted unread");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          start = earliest                 | there is no such topic
          start = 's3cret'                 | one of earliest, latest
          "security.protocl" = 's3cret'    | the name of a setting of Kafka's clients
          "enable.auto.commit" = true      | the connector decides it
          "max.poll.records" = 's3cret'    | Invalid value <max.poll.records>
          "security.protocol" = 'SASL_PLAINTEXT', "sasl.jaas.config" = 'x required password=a s3cret;' | check sasl.jaas.config
          """)
  void aWrongRequestIsRefusedWithoutSecrets(String options, String cause) {
    assertThatThrownBy(() -> deploy(stream("none", "LATENESS 0", options) + "SELECT n FROM s"))
        .hasMessageContaining(cause)
        .satisfies(e -> assertThat(getStackTrace(e)).doesNotContain("s3cret"));
  }

  @Test
  void itSaysWhatItWouldReach() {
    Map<String, String> options =
        Map.of("linger.ms", "5", "ssl.truststore.location", "/trust", "interceptor.classes", "x.Y");

    assertThat(Reach.of(new Endpoint("kafka", "A:1, [::1]:2/t", options)))
        .extracting(Reach::toString)
        .containsExactly(
            "the address kafka://a:1",
            "the address kafka://[::1]:2",
            "Java code (interceptor.classes)",
            "the file /trust");
  }
}
