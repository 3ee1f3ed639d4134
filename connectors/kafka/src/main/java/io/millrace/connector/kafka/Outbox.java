package io.millrace.connector.kafka;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records that wait for their checkpoint. That stores them as a version byte, the number of
 * records that came before them, and each key and value after its length, which is -1 for none.
 */
final class Outbox {
  private static final byte VERSION = 1;

  final List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();

  private long before;
  private long bytes;

  static Outbox read(byte[] saved, String topic) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(saved);
    if (!in.hasRemaining() || in.get() != VERSION) {
      throw new IOException("the saved output for " + topic + " is from another version");
    }
    Outbox outbox = new Outbox();
    outbox.before = in.getLong();
    while (in.hasRemaining()) {
      outbox.add(new ProducerRecord<>(topic, take(in), take(in)));
    }
    return outbox;
  }

  private static byte @Nullable [] take(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0) {
      return null;
    }
    byte[] field = new byte[length];
    in.get(field);
    return field;
  }

  byte[] write() throws IOException {
    if (bytes > 1 << 30) {
      throw new IOException("more than 1 GiB of records wait for one checkpoint");
    }
    ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES + (int) bytes).put(VERSION).putLong(before);
    for (ProducerRecord<byte[], byte[]> record : records) {
      put(out, record.key());
      put(out, record.value());
    }
    return out.array();
  }

  private static void put(ByteBuffer out, byte @Nullable [] field) {
    if (field == null) {
      out.putInt(-1);
    } else {
      out.putInt(field.length).put(field);
    }
  }

  void add(ProducerRecord<byte[], byte[]> record) {
    records.add(record);
    bytes +=
        2L * Integer.BYTES
            + (record.key() == null ? 0 : record.key().length)
            + record.value().length;
  }

  long bytes() {
    return bytes;
  }

  /** The number of records that were committed before these. */
  long before() {
    return before;
  }

  /** The same, with these. */
  long after() {
    return before + records.size();
  }

  /** Empties it, once so many records have been committed in all. */
  void startAt(long committed) {
    records.clear();
    bytes = 0;
    before = committed;
  }
}
