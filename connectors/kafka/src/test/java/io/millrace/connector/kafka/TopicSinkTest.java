package io.millrace.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.Program;
import io.millrace.api.Row;
import io.millrace.spi.Recovery;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopicSinkTest extends WithCluster {
  private static final String STREAM = "CREATE STREAM s (ts TIMESTAMP, k VARCHAR) TIME BY ts;";

  private final Engine engine = Millrace.newEngine();
  private final List<String> warnings = new ArrayList<>();
  private String topic;

  @BeforeEach
  void makeTopic() throws Exception {
    topic = cluster.newTopic(1);
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private void deploy(String query, String options) {
    engine.deploy(
        engine.compile(STREAM + query + " INTO KAFKA '" + cluster.address(topic) + "' " + options));
  }

  private void send(String k) {
    engine.input("s", Object[].class).send(new Object[] {Instant.EPOCH, k});
  }

  @Test
  void aRowIsAJsonObjectUnderItsKey() {
    deploy("SELECT k FROM s", "WITH (key = 'of {{k}}')");
    send("a\"\n");

    assertThat(cluster.read(topic))
        .extracting(record -> record.key() + record.value())
        .containsExactly("of a\"\n{\"_time\":\"1970-01-01T00:00:00Z\",\"k\":\"a\\\"\\n\"}");
  }

  @Test
  void aChangelogKeepsItsOrderUnderOneKey() {
    deploy("SELECT COUNT(*) AS c FROM s", "");
    send("a");
    engine.endInput(Ending.AT_LAST_ROW);

    assertThat(cluster.read(topic))
        .extracting(record -> record.key() + record.value())
        .containsExactly("q1{\"_time\":\"1970-01-01T00:00:00Z\",\"_op\":\"+\",\"c\":1}");
  }

  @Test
  void aRowThatIsTooLargeStopsTheQuery() {
    deploy("SELECT k FROM s", "");

    assertThatThrownBy(() -> send("x".repeat(1 << 20))).hasMessageContaining("max.request.size");
    send("a");
    assertThat(cluster.values(topic)).isEmpty();
  }

  /** Opens the sink as an engine with checkpoints does. */
  private Sink open(byte[] saved) throws IOException {
    Program program = Millrace.compile(STREAM + "SELECT k FROM s");
    Endpoint endpoint =
        new Endpoint("kafka", cluster.address(topic), Map.of("retry_delay", "1 ms"));
    return new KafkaConnector()
        .openSink(
            new SinkRequest(
                program.queries(),
                endpoint,
                Path.of(""),
                List.of(),
                true,
                new Recovery(topic, saved),
                warnings::add));
  }

  private byte[] prepare(Sink sink, String k) throws IOException {
    List<Row> rows = new ArrayList<>();
    engine
        .deploy(engine.compile(STREAM + "SELECT k FROM s"))
        .queries()
        .get(0)
        .subscribe(Row.class, rows::add);
    send(k);
    sink.write(0, rows.get(0));
    return sink.prepare();
  }

  private List<String> keys() {
    return cluster.values(topic).stream().map(v -> v.replaceAll(".*\"k\":\"|\"}", "")).toList();
  }

  private void assertCommitted(String... expected) throws Exception {
    await(() -> keys().size() >= expected.length);
    assertThat(keys()).containsExactly(expected);
  }

  @Test
  void whatWasPreparedIsWrittenOnceWhereverTheCrashComes() throws Exception {
    byte[] saved;
    try (Sink sink = open(null)) {
      saved = prepare(sink, "unconfirmed");
    }
    assertThat(keys()).isEmpty();
    try (Sink sink = open(saved)) {
      saved = prepare(sink, "confirmed");
      sink.confirm();
      prepare(sink, "never stored");
    }
    try (Sink sink = open(saved)) {
      prepare(sink, "last");
      sink.confirm();
    }

    assertCommitted("unconfirmed", "confirmed", "last");
    assertThat(warnings).isEmpty();
  }

  @Test
  void aRunThatIsBeingStoppedStillDelivers() throws Exception {
    try (Sink sink = open(null)) {
      prepare(sink, "a");
      Thread.currentThread().interrupt();
      sink.confirm();
    }
    assertThat(Thread.interrupted()).isTrue();
    deploy("CREATE QUERY direct AS SELECT k FROM s", "");
    Thread.currentThread().interrupt();
    send("b");
    assertThat(Thread.interrupted()).isTrue();

    assertCommitted("a", "b");
  }

  @Test
  void aCopyOfTheStateCannotWriteBesideIt() throws Exception {
    try (Sink first = open(null);
        Sink second = open(null)) {
      prepare(second, "a");
      second.confirm();
      prepare(first, "b");

      assertThatThrownBy(first::confirm).hasMessageContaining("another run writes to it");
    }
  }

  @Test
  void version1OfTheStoredFormsStillOpens() throws Exception {
    open(HexFormat.of().parseHex("01" + "0000000000000000" + "ffffffff" + "000000027b7d")).close();
    assertCommitted("{}");

    assertThat(
            Offsets.read(
                HexFormat.of().parseHex("01000000020000000000000007" + "0000000000000009"), "t"))
        .extracting(each -> each.name + " " + each.next + " " + each.stop)
        .containsExactly("t-2 7 9");
  }
}
