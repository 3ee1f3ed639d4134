package io.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.api.Type;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import io.millrace.spi.Format;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads a record's value as a JSON object, and the rest of it into the columns that ask for it. */
final class RecordRows {
  private static final int ABSENT = -1;

  private final Format.Parser parser;
  private final int key;
  private final int timestamp;
  private final int partition;
  private final int offset;
  private final int op;

  RecordRows(List<Field> fields) {
    parser = Format.named("json").parser(fields);
    key = find(fields, "_key", Type.VARCHAR);
    timestamp = find(fields, "_timestamp", Type.TIMESTAMP);
    partition = find(fields, "_partition", Type.INT);
    offset = find(fields, "_offset", Type.BIGINT);
    op = find(fields, "_op", Type.VARCHAR);
  }

  private static int find(List<Field> fields, String name, Type type) {
    for (int i = 0; i < fields.size(); i++) {
      Column column = fields.get(i).column();
      if (column.name().equalsIgnoreCase(name) && fields.get(i).path() == null) {
        if (!column.type().equals(type)) {
          throw new DeploymentException("column " + name + " of a Kafka topic must be " + type);
        }
        return i;
      }
    }
    return ABSENT;
  }

  void read(ConsumerRecord<byte[], ByteBuffer> record, Collector collector) {
    ByteBuffer value = record.value();
    String fault = value == null ? delete(collector) : parser.parse(value, collector);
    fault = fault != null ? fault : addEnvelope(record, collector);
    if (fault == null) {
      collector.accept(record.offset());
    } else {
      collector.reject(record.offset(), fault, value == null ? "" : UTF_8.decode(value).toString());
    }
  }

  private @Nullable String delete(Collector collector) {
    if (op == ABSENT || key == ABSENT) {
      return "the record has no value; only a RELATION with a column _key takes that, as a delete";
    }
    collector.setString(op, "-");
    return null;
  }

  private @Nullable String addEnvelope(
      ConsumerRecord<byte[], ByteBuffer> record, Collector collector) {
    if (key != ABSENT && record.key() != null) {
      String text = new String(record.key(), UTF_8);
      if (!Arrays.equals(text.getBytes(UTF_8), record.key())) {
        return "the key is not UTF-8 text";
      }
      collector.setString(key, text);
    }
    if (timestamp != ABSENT && record.timestamp() >= 0) {
      collector.setValue(timestamp, Instant.ofEpochMilli(record.timestamp()));
    }
    if (partition != ABSENT) {
      collector.setLong(partition, record.partition());
    }
    if (offset != ABSENT) {
      collector.setLong(offset, record.offset());
    }
    return null;
  }
}
