package io.millrace.connector.kafka;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * A transactional producer that counts the records it has committed. The count is the offset of a
 * group of the same name, since an offset can be part of a transaction.
 */
final class Transactions {
  private final Producer<byte[], byte[]> producer;
  private final TopicPartition counter;
  private final ConsumerGroupMetadata group;
  private final OffsetAndMetadata count;

  /** Shuts out any earlier producer of that id, and waits until its transaction has ended. */
  Transactions(Topic topic, String id) {
    counter = new TopicPartition(topic.name, 0);
    producer = topic.newProducer(Map.of("transactional.id", id));
    try (Consumer<?, ?> consumer = topic.newConsumer(Map.of("group.id", id))) {
      producer.initTransactions();
      count =
          requireNonNullElse(
              consumer.committed(Set.of(counter)).get(counter), new OffsetAndMetadata(0));
      group = consumer.groupMetadata();
    } catch (KafkaException e) {
      close();
      throw e;
    }
  }

  /** The count when this producer began; 0 if the brokers have forgotten it. */
  long committed() {
    return count.offset();
  }

  /** What the run that committed that count called itself. */
  String lastWriter() {
    return count.metadata();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a record that fails makes the commit fail
  void commit(Outbox outbox, String writer) {
    producer.beginTransaction();
    outbox.records.forEach(producer::send);
    producer.sendOffsetsToTransaction(
        Map.of(counter, new OffsetAndMetadata(outbox.after(), writer)), group);
    producer.commitTransaction();
  }

  void close() {
    Interrupts.postpone(() -> producer.close(Duration.ZERO));
  }
}
