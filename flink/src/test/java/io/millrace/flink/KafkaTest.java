package io.millrace.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** From a topic to a topic, through a broker in this process. */
@Timeout(90)
@EnabledIfSystemProperty(named = "millrace.flink.kafka", matches = "true")
class KafkaTest {

  private final List<String> results = new ArrayList<>();
  private KafkaRaftServer broker;
  private String address;

  @BeforeEach
  void startBroker(@TempDir Path logs) throws Exception {
    Map<String, Object> settings = new HashMap<>();
    try (ServerSocket data = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket control = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + data.getLocalPort();
      settings.put(
          "listeners",
          "PLAINTEXT://%s,CONTROLLER://127.0.0.1:%d".formatted(address, control.getLocalPort()));
      settings.put("controller.quorum.voters", "1@127.0.0.1:" + control.getLocalPort());
    }
    settings.putAll(
        Map.of(
            "log.dirs",
            logs.toString(),
            "process.roles",
            "broker,controller",
            "controller.listener.names",
            "CONTROLLER"));
    List.of(
            "node.id",
            "transaction.state.log.replication.factor",
            "transaction.state.log.min.isr",
            "transaction.state.log.num.partitions")
        .forEach(name -> settings.put(name, "1"));
    settings.put("controlled.shutdown.enable", "false");
    settings.put("log.cleaner.dedupe.buffer.size", "2097152");
    Formatter formatter = new Formatter().setNodeId(1).setControllerListenerName("CONTROLLER");
    formatter.setPrintStream(new PrintStream(OutputStream.nullOutputStream()));
    formatter.setClusterId(Uuid.randomUuid().toString()).setMetadataLogDirectory(logs.toString());
    formatter.addDirectory(logs.toString()).run();
    broker = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    broker.startup();
    try (Admin admin = Admin.create(client())) {
      admin
          .createTopics(
              List.of(new NewTopic("in", 3, (short) 1), new NewTopic("out", 1, (short) 1)))
          .all()
          .get();
    }
  }

  @AfterEach
  void stopBroker() {
    broker.shutdown();
    broker.awaitShutdown();
  }

  /** Each partition covers the same time, so one read after another would be late as a whole. */
  @Test
  void partitionsKeepTheirOwnTimeAndResultsAreWrittenOnceAcrossARestart(@TempDir Path kept)
      throws Exception {
    try (Cluster cluster = new Cluster();
        Producer<String, String> producer =
            new KafkaProducer<>(client(), new StringSerializer(), new StringSerializer());
        Consumer<String, String> consumer =
            new KafkaConsumer<>(client(), new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition("out", 0)));
      consumer.seek(new TopicPartition("out", 0), 0);
      producer.send(new ProducerRecord<>("in", 0, null, "{\"ts\": 9000000000000}")).get();
      producer.send(new ProducerRecord<>("in", 1, null, "no JSON")).get();
      sendSeconds(producer, 0, 25);

      Cluster.Job first = cluster.submit(graph(2));
      first.await(() -> hasRead(consumer, 4));
      String savepoint = cluster.stop(first, kept);
      sendSeconds(producer, 25, 35);
      cluster.submit(Cluster.from(savepoint, graph(3))).await(() -> hasRead(consumer, 5));
    }

    assertThat(results)
        .satisfiesExactlyInAnyOrder(
            row -> assertThat(row).endsWith("00:00:09.999999999Z\",\"k\":\"a\",\"n\":30}"),
            row -> assertThat(row).endsWith("00:00:19.999999999Z\",\"k\":\"a\",\"n\":30}"),
            row -> assertThat(row).endsWith("00:00:29.999999999Z\",\"k\":\"a\",\"n\":30}"),
            row -> assertThat(row).endsWith("\"source\":\"in-0\",\"reason\":\"ahead\"}"),
            row -> assertThat(row).endsWith("\"source\":\"in-1\",\"reason\":\"malformed\"}"));
  }

  private static void sendSeconds(Producer<String, String> producer, int from, int to)
      throws Exception {
    for (int partition = 0; partition < 3; partition++) {
      for (int second = from; second < to; second++) {
        String value = "{\"ts\": %d, \"k\": \"a\"}".formatted(second * 1000);
        producer.send(new ProducerRecord<>("in", partition, null, value)).get();
      }
    }
  }

  private boolean hasRead(Consumer<String, String> consumer, int count) {
    consumer.poll(Duration.ofMillis(50)).forEach(record -> results.add(record.value()));
    return results.size() >= count;
  }

  private JobGraph graph(int parallelism) {
    String text =
        """
        CREATE STREAM t (ts TIMESTAMP FORMAT 'epoch_millis', k VARCHAR) TIME BY ts LATENESS 0 SECONDS
          FROM KAFKA '%1$s/in';
        CREATE QUERY counts AS SELECT k, COUNT(*) AS n FROM t [TUMBLE 10 SECONDS] GROUP BY k INTO KAFKA '%1$s/out';
        CREATE QUERY faults AS SELECT source, reason FROM rejected_rows INTO KAFKA '%1$s/out';
        """
            .formatted(address);
    Configuration configuration = new Configuration();
    configuration.setString("restart-strategy.type", "none");
    StreamExecutionEnvironment environment = Cluster.environment(parallelism, configuration);
    environment.enableCheckpointing(500);
    new FlinkJob(environment, Millrace.compile(text)).deploy();
    return environment.getStreamGraph().getJobGraph();
  }

  private Map<String, Object> client() {
    return Map.of("bootstrap.servers", address, "isolation.level", "read_committed");
  }
}
