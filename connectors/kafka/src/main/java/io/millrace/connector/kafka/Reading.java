package io.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import io.millrace.spi.Collector;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Carries records from a consumer to a collector. It keeps the partitions level in event time, and
 * calls one caught up only on a broker's fresh word: an outage is not silence.
 */
final class Reading {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration SURVEY_EVERY = Duration.ofMillis(250);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final String topic;
  private final Consumer<byte[], ByteBuffer> consumer;
  private final Map<Integer, Partition> partitions;
  private final RecordRows rows;
  private final Collector collector;
  private final boolean isLive;
  private long surveyedAt = System.nanoTime();
  private boolean isCutOff;

  Reading(
      String topic,
      Consumer<byte[], ByteBuffer> consumer,
      Map<Integer, Partition> partitions,
      RecordRows rows,
      Collector collector,
      boolean isLive) {
    this.topic = topic;
    this.consumer = consumer;
    this.partitions = partitions;
    this.rows = rows;
    this.collector = collector;
    this.isLive = isLive;
    assign();
    collector.caughtUp(Set.of());
  }

  private void assign() {
    Set<TopicPartition> before = consumer.assignment();
    consumer.assign(partitions.values().stream().map(each -> each.id).toList());
    for (Partition partition : partitions.values()) {
      if (!before.contains(partition.id)) {
        consumer.seek(partition.id, partition.next);
        collector.part(partition.name);
      }
    }
  }

  boolean isFinished() {
    return !isLive && partitions.values().stream().allMatch(Partition::isFinished);
  }

  void step() {
    ConsumerRecords<byte[], ByteBuffer> records = consumer.poll(POLL);
    for (TopicPartition id : records.partitions()) {
      take(requireNonNull(partitions.get(id.partition())), records.records(id));
    }
    // Offsets also go to the markers of transactions, and to records that were aborted.
    records
        .nextOffsets()
        .forEach((id, next) -> {
          Partition partition = requireNonNull(partitions.get(id.partition()));
          partition.next = Math.min(partition.stop, next.offset());
        });
    List<Partition> behind = partitions.values().stream().filter(this::isBehind).toList();
    pace(behind);
    if (isLive && (records.isEmpty() || behind.isEmpty())) {
      collector.idle();
    }
    if (System.nanoTime() - surveyedAt > SURVEY_EVERY.toNanos()) {
      if (records.isEmpty() || behind.size() < partitions.size()) {
        survey();
      }
      surveyedAt = System.nanoTime();
    }
  }

  private void take(Partition partition, List<ConsumerRecord<byte[], ByteBuffer>> records) {
    collector.part(partition.name);
    for (ConsumerRecord<byte[], ByteBuffer> record : records) {
      if (record.offset() < partition.stop) {
        partition.next = record.offset() + 1;
        rows.read(record, collector);
      }
    }
    partition.reach(records.size(), collector.lastTime());
  }

  private boolean isBehind(Partition partition) {
    return !partition.isFinished() && consumer.currentLag(partition.id).orElse(1) > 0;
  }

  private void pace(List<Partition> behind) {
    long slowest = behind.stream().mapToLong(Partition::time).min().orElse(Long.MAX_VALUE);
    for (Partition partition : partitions.values()) {
      if (partition.isFinished() || partition.isFarAheadOf(slowest)) {
        consumer.pause(List.of(partition.id));
      } else {
        consumer.resume(List.of(partition.id));
      }
    }
  }

  private void survey() {
    try {
      if (isLive) {
        addNewPartitions();
      }
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment(), PATIENCE);
      Set<String> caughtUp = new HashSet<>();
      for (Partition partition : partitions.values()) {
        if (partition.next >= ends.getOrDefault(partition.id, Long.MAX_VALUE)) {
          caughtUp.add(partition.name);
        }
      }
      collector.caughtUp(caughtUp);
      isCutOff = false;
    } catch (TimeoutException e) {
      if (!isCutOff) {
        collector.warn("the brokers of topic " + topic + " do not answer; waiting for them");
      }
      isCutOff = true;
    }
  }

  private void addNewPartitions() {
    int known = partitions.size();
    for (PartitionInfo info : consumer.partitionsFor(topic, PATIENCE)) {
      partitions.computeIfAbsent(
          info.partition(),
          number -> new Partition(new TopicPartition(topic, number), 0, Partition.NO_STOP));
    }
    if (partitions.size() > known) {
      assign();
    }
  }
}
