package io.millrace.flink.endpoint;

import io.millrace.api.DeploymentException;
import io.millrace.connector.kafka.TopicEndpoint;
import io.millrace.flink.graph.Feed;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.Clocks;
import io.millrace.flink.operator.Origin;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchType;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.value.Ticks;
import io.millrace.spi.Collector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** {@code FROM KAFKA} on Flink's Kafka source, which keeps a watermark for each partition. */
final class KafkaInput {
  private KafkaInput() {}

  static Feed<Batch> open(
      StreamExecutionEnvironment job, Blueprint blueprint, StreamDefinition stream, Place place)
      throws IOException {
    if (stream.disorder().maxJump() > 0) {
      throw new DeploymentException(
          stream.name() + " cannot have MAX JUMP on Flink, whose Kafka source would take the leap");
    }
    TopicEndpoint topic = TopicEndpoint.input(place.endpoint());
    List<String> partitions =
        IntStream.range(0, topic.countPartitions()).mapToObj(n -> topic.name() + "-" + n).toList();
    KafkaSourceBuilder<Batch> source =
        KafkaSource.<Batch>builder()
            .setProperties(Endpoints.properties(topic.consumerSettings()))
            .setProperty("partition.discovery.interval.ms", topic.isLive() ? "10000" : "0")
            .setTopics(topic.name())
            .setStartingOffsets(
                new NeverSkipping(
                    topic.skipsBacklog()
                        ? OffsetsInitializer.latest()
                        : OffsetsInitializer.earliest()))
            .setDeserializer(new Records(blueprint, stream.name()));
    if (!topic.isLive()) {
      source.setBounded(OffsetsInitializer.latest());
    }
    boolean byPartition = stream.disorder().producerColumn() < 0;
    // A task without a partition would hold time back for ever.
    boolean isStream = stream.kind() == StreamDefinition.Kind.STREAM;
    int tasks = isStream ? Math.min(job.getParallelism(), partitions.size()) : 1;
    String name = "read " + stream.name();
    return new Feed<>(
        job.fromSource(source.build(), watermarks(stream, byPartition, topic.isLive()), name)
            .uid(Topology.uid(name))
            .setParallelism(tasks),
        new Origin(topic.name(), partitions, topic.isLive(), byPartition));
  }

  private static WatermarkStrategy<Batch> watermarks(
      StreamDefinition stream, boolean byPartition, boolean isLive) {
    Long lateness = stream.lateness();
    long maxAhead = stream.disorder().maxAhead(isLive);
    WatermarkStrategy<Batch> strategy =
        lateness == null || !byPartition
            ? WatermarkStrategy.noWatermarks()
            : WatermarkStrategy.<Batch>forBoundedOutOfOrderness(
                    Duration.ofMillis(-Clocks.millis(-lateness)))
                .withTimestampAssigner((batch, _) -> timestamp(batch, maxAhead));
    long idleAfter = stream.disorder().idleAfter();
    return idleAfter == 0 ? strategy : strategy.withIdleness(Duration.ofNanos(idleAfter));
  }

  /** A row that is malformed, or that is to be refused as too far ahead, moves no watermark. */
  private static long timestamp(Batch row, long maxAhead) {
    boolean counts = row.size() > 0 && row.time(0) <= Ticks.plus(Ticks.of(Instant.now()), maxAhead);
    return counts ? Clocks.millis(row.time(0)) : Long.MIN_VALUE;
  }

  /** Flink would go on in silence from records that were deleted unread. */
  private record NeverSkipping(OffsetsInitializer start) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      return start.getPartitionOffsets(partitions, retriever);
    }

    @Override
    @SuppressWarnings("deprecation") // Flink's interface names the type
    public org.apache.kafka.clients.consumer.OffsetResetStrategy getAutoOffsetResetStrategy() {
      return org.apache.kafka.clients.consumer.OffsetResetStrategy.NONE;
    }
  }

  /** Makes a batch of each record. */
  @SuppressWarnings("NullAway.Init") // Flink calls open before all else
  private static final class Records implements KafkaRecordDeserializationSchema<Batch> {
    private static final long serialVersionUID = 1;

    private final Blueprint blueprint;
    private final String stream;
    private transient Filler filler;
    private transient BiConsumer<ConsumerRecord<byte[], ByteBuffer>, Collector> reader;

    Records(Blueprint blueprint, String stream) {
      this.blueprint = blueprint;
      this.stream = stream;
    }

    @Override
    public void open(DeserializationSchema.InitializationContext context) {
      filler = new Filler(blueprint, stream, 1);
      reader = TopicEndpoint.reader(filler.fields());
    }

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, org.apache.flink.util.Collector<Batch> out) {
      filler.setPart(record.partition() + 1);
      reader.accept(
          new ConsumerRecord<>(
              record.topic(),
              record.partition(),
              record.offset(),
              record.timestamp(),
              record.timestampType(),
              record.serializedKeySize(),
              record.serializedValueSize(),
              record.key(),
              record.value() == null ? null : ByteBuffer.wrap(record.value()),
              record.headers(),
              Optional.empty()),
          filler);
      out.collect(filler.take());
    }

    @Override
    public TypeInformation<Batch> getProducedType() {
      return BatchType.INSTANCE;
    }
  }
}
