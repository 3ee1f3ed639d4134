package io.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A broker, and the clients with which tests fill its topics and read them. */
final class Cluster implements AutoCloseable {
  final Broker broker;
  final Admin admin;
  final Producer<byte[], byte[]> producer;

  private int topics;

  Cluster(Path folder) throws Exception {
    broker = new Broker(folder);
    admin = Admin.create(settings(Map.of()));
    producer = newProducer(Map.of());
  }

  private Map<String, Object> settings(Map<String, Object> more) {
    Map<String, Object> all = new HashMap<>(more);
    all.put("bootstrap.servers", broker.address());
    return all;
  }

  Producer<byte[], byte[]> newProducer(Map<String, Object> more) {
    return new KafkaProducer<>(
        settings(more), new ByteArraySerializer(), new ByteArraySerializer());
  }

  String newTopic(int partitions) throws Exception {
    String topic = "t" + ++topics;
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    producer.partitionsFor(topic);
    read(topic); // waits until each partition has its leader
    return topic;
  }

  String address(String topic) {
    return broker.address() + "/" + topic;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the tests count what arrives
  void send(String topic, int partition, String value) {
    producer.send(new ProducerRecord<>(topic, partition, null, value.getBytes(UTF_8)));
  }

  /** The records that are committed now. */
  List<ConsumerRecord<String, String>> read(String topic) {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            settings(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", 10)),
            new StringDeserializer(),
            new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(20)).forEach(records::add);
      }
      return records;
    }
  }

  List<String> values(String topic) {
    return read(topic).stream().map(ConsumerRecord::value).toList();
  }

  @Override
  public void close() {
    producer.close();
    admin.close();
    broker.close();
  }
}
