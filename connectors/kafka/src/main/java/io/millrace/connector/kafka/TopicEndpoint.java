package io.millrace.connector.kafka;

import io.millrace.api.Endpoint;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What an endpoint means, for a system that runs Kafka's clients itself. */
public final class TopicEndpoint {
  /** Makes the record of a result. */
  public interface Writer {
    /** Takes the position of the row's query among those that were given. */
    ProducerRecord<byte[], byte[]> recordOf(int query, Row row) throws IOException;
  }

  private final Topic topic;

  private TopicEndpoint(Topic topic) {
    this.topic = topic;
  }

  /** Checks the options of a FROM clause. */
  public static TopicEndpoint input(Endpoint endpoint) {
    return new TopicEndpoint(new Topic(Topic.inputOptions(endpoint)));
  }

  /** Checks the options of an INTO clause. */
  public static TopicEndpoint output(Endpoint endpoint) {
    return new TopicEndpoint(new Topic(Topic.outputOptions(endpoint)));
  }

  public String name() {
    return topic.name;
  }

  /** Asks the brokers. */
  public int countPartitions() throws IOException {
    return topic.look(topic::partitions).size();
  }

  /** Whether reading goes on past the records that are there at the start. */
  public boolean isLive() {
    return topic.isLive();
  }

  /** Whether reading leaves those records out. */
  public boolean skipsBacklog() {
    return topic.skipsBacklog();
  }

  public Map<String, Object> consumerSettings() {
    return topic.consumerSettings();
  }

  public Map<String, Object> producerSettings() {
    return topic.producerSettings();
  }

  /** Hands each record to a collector, as a row or as a rejection. One thread uses it. */
  public static BiConsumer<ConsumerRecord<byte[], ByteBuffer>, Collector> reader(
      List<Field> fields) {
    return new RecordRows(fields)::read;
  }

  /** One thread uses it. */
  public Writer writer(List<QueryInfo> queries) {
    Records records = new Records(topic.options, queries);
    return (query, row) -> records.of(topic, query, row);
  }
}
