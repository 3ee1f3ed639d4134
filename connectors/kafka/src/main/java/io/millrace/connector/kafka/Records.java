package io.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Template;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Turns results into records whose values are JSON objects. */
final class Records {
  /** More than Kafka puts around one record. */
  private static final int OVERHEAD = 100;

  private final List<ResultFields> fields;
  private final List<Function<Row, @Nullable String>> keys = new ArrayList<>();
  private final int maxBytes;

  Records(EndpointOptions options, List<QueryInfo> queries) {
    fields = ResultFields.of(queries);
    maxBytes = options.number("max.request.size", 1 << 20, OVERHEAD, Integer.MAX_VALUE);
    for (int i = 0; i < queries.size(); i++) {
      if (options.find("key") == null) {
        // One key means one partition, and only there is a - row sure to follow its + row.
        String key = queries.get(i).isChangelog() ? queries.get(i).name() : null;
        keys.add(row -> key);
      } else if (options.text("key").contains("{{")) {
        keys.add(new Template(options, "key", Template.Syntax.PROSE, fields.get(i))::fill);
      } else {
        throw options.wrong("key", "a template that names a column, such as '{{symbol}}'");
      }
    }
  }

  /** Fails on a row that is too large now, before it is stuck in a checkpoint. */
  ProducerRecord<byte[], byte[]> of(Topic topic, int query, Row row) throws IOException {
    String keyText = keys.get(query).apply(row);
    byte[] key = keyText == null ? null : keyText.getBytes(UTF_8);
    byte[] value = fields.get(query).json(row).getBytes(UTF_8);
    long size = (key == null ? 0L : key.length) + value.length;
    if (size + OVERHEAD > maxBytes) {
      throw new IOException(
          "cannot deliver a row to %s: its %d bytes are more than max.request.size allows"
              .formatted(topic, size));
    }
    return new ProducerRecord<>(topic.name, key, value);
  }
}
