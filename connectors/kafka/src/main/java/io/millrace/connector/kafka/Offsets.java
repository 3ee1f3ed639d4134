package io.millrace.connector.kafka;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * A source's position, as a checkpoint stores it: a version byte, then for each partition its
 * number, its next offset and the offset at which reading stops.
 */
final class Offsets {
  private static final byte VERSION = 1;

  private Offsets() {}

  static byte[] write(Collection<Partition> partitions) {
    ByteBuffer bytes =
        ByteBuffer.allocate(1 + partitions.size() * (Integer.BYTES + 2 * Long.BYTES)).put(VERSION);
    partitions.forEach(
        each -> bytes.putInt(each.id.partition()).putLong(each.next).putLong(each.stop));
    return bytes.array();
  }

  static List<Partition> read(byte[] position, String topic) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(position);
    if (!bytes.hasRemaining() || bytes.get() != VERSION) {
      throw new IOException("the saved position in " + topic + " is from another version");
    }
    List<Partition> partitions = new ArrayList<>();
    while (bytes.hasRemaining()) {
      partitions.add(
          new Partition(
              new TopicPartition(topic, bytes.getInt()), bytes.getLong(), bytes.getLong()));
    }
    return partitions;
  }
}
