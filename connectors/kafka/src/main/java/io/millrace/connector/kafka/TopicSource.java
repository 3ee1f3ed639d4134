package io.millrace.connector.kafka;

import io.millrace.spi.Collector;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads all the partitions of a topic. Its offsets are kept in checkpoints, not in a group. */
final class TopicSource implements Source {
  private final Topic topic;
  private final RecordRows rows;
  private final boolean isLive;
  private final boolean hasGroup;
  private final boolean skipsBacklog;
  private final Map<Integer, Partition> partitions = new TreeMap<>();

  /** Offsets that are yet to be shown to the group, for those who watch its lag. */
  private final AtomicReference<@Nullable Map<TopicPartition, OffsetAndMetadata>> confirmed =
      new AtomicReference<>();

  private volatile boolean isClosed;

  TopicSource(Topic topic, EndpointOptions options, SourceRequest request) throws IOException {
    this.topic = topic;
    rows = new RecordRows(request.fields());
    isLive = topic.isLive();
    hasGroup = options.find("group.id") != null;
    byte[] position = request.position();
    skipsBacklog = topic.skipsBacklog() && position == null;
    List<Partition> present = topic.look(this::find);
    present.forEach(each -> partitions.put(each.id.partition(), each));
    for (Partition saved :
        position == null ? List.<Partition>of() : Offsets.read(position, topic.name)) {
      Partition now = partitions.get(saved.id.partition());
      if (now == null) {
        throw new IOException(gone(saved.name));
      }
      long stop = isLive ? now.stop : Math.min(saved.stop, now.stop);
      partitions.put(saved.id.partition(), new Partition(saved.id, saved.next, stop));
    }
  }

  private List<Partition> find(Consumer<?, ?> consumer) {
    List<TopicPartition> ids = topic.partitions(consumer);
    Map<TopicPartition, Long> ends = consumer.endOffsets(ids);
    Map<TopicPartition, Long> starts = skipsBacklog ? ends : consumer.beginningOffsets(ids);
    List<Partition> found = new ArrayList<>();
    starts.forEach((id, start) ->
        found.add(
            new Partition(id, start, isLive ? Partition.NO_STOP : ends.getOrDefault(id, start))));
    return found;
  }

  private String gone(String partition) {
    return "cannot go on reading %s: %s no longer has the offset that comes next, so records were"
            .formatted(topic, partition)
        + " deleted unread, or the topic was made anew";
  }

  @Override
  public String name() {
    return topic.name;
  }

  @Override
  public boolean isLive() {
    return isLive;
  }

  @Override
  public boolean hasParts() {
    return true;
  }

  @Override
  public void read(Collector collector) throws IOException {
    try (Consumer<byte[], ByteBuffer> consumer = topic.newConsumer(Map.of())) {
      Reading reading = new Reading(topic.name, consumer, partitions, rows, collector, isLive);
      while (!isClosed && !reading.isFinished()) {
        reading.step();
        Map<TopicPartition, OffsetAndMetadata> offsets = confirmed.getAndSet(null);
        if (offsets != null) {
          consumer.commitAsync(offsets, null);
        }
      }
    } catch (OffsetOutOfRangeException e) {
      throw new IOException(gone(e.partitions().iterator().next().toString()));
    } catch (KafkaException e) {
      throw new IOException("cannot read " + topic + ": " + topic.describe(e));
    }
    if (isClosed) {
      throw new IOException(topic + " was closed before its end");
    }
  }

  @Override
  public byte[] position() {
    return Offsets.write(partitions.values());
  }

  @Override
  public byte @Nullable [] origin() {
    return isLive && skipsBacklog ? position() : null;
  }

  @Override
  public void confirm(byte[] position) throws IOException {
    if (hasGroup) {
      Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
      Offsets.read(position, topic.name)
          .forEach(each -> offsets.put(each.id, new OffsetAndMetadata(each.next)));
      confirmed.set(offsets);
    }
  }

  /** The consumer belongs to the thread that reads, which closes it within one poll. */
  @Override
  public void close() {
    isClosed = true;
  }
}
