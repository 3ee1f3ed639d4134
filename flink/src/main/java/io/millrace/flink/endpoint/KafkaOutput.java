package io.millrace.flink.endpoint;

import io.millrace.api.Program.QueryInfo;
import io.millrace.connector.kafka.TopicEndpoint;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.ExitOperator;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.engine.ResultView;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.producer.ProducerRecord;

/** {@code INTO KAFKA} on Flink's Kafka sink: exactly once if the job takes checkpoints. */
final class KafkaOutput {
  /** A key, which may be null, and a value. */
  private static final TypeInformation<Row> RECORD =
      Types.ROW(Types.PRIMITIVE_ARRAY(Types.BYTE), Types.PRIMITIVE_ARRAY(Types.BYTE));

  /** The most that a broker allows by default. Flink's own default is more, and is refused. */
  private static final String TRANSACTION_MILLIS = "900000";

  private KafkaOutput() {}

  static DataStreamSink<?> write(
      DataStream<Batch> results, Blueprint blueprint, Place place, List<String> queries)
      throws IOException {
    TopicEndpoint topic = TopicEndpoint.output(place.endpoint());
    topic.writer(blueprint.describe(queries));
    topic.countPartitions();
    String name = topic.name();
    Address address = Address.of(place);
    Properties settings = Endpoints.properties(topic.producerSettings());
    settings.putIfAbsent("transaction.timeout.ms", TRANSACTION_MILLIS);
    boolean takesCheckpoints =
        results.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled();
    KafkaSink<Row> sink =
        KafkaSink.<Row>builder()
            .setKafkaProducerConfig(settings)
            .setDeliveryGuarantee(
                takesCheckpoints ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
            .setTransactionalIdPrefix(
                "millrace-"
                    + name
                    + "-"
                    + Long.toHexString(blueprint.fingerprint)
                    + "-"
                    + queries.getFirst())
            .setRecordSerializer((row, _, _) ->
                new ProducerRecord<>(name, (byte[]) row.getField(0), (byte[]) row.getField(1)))
            .build();
    return Topology.unpack(
            results, "records", RECORD, () -> conversion(blueprint, address, queries))
        .sinkTo(sink);
  }

  private static ExitOperator.Conversion<Row> conversion(
      Blueprint blueprint, Address address, List<String> queries) {
    List<QueryInfo> infos = blueprint.describe(queries);
    List<ResultView> views = infos.stream().map(info -> new ResultView(info.columns())).toList();
    TopicEndpoint.Writer writer = TopicEndpoint.output(address.endpoint()).writer(infos);
    return (query, time, sign, rows, slot) -> {
      ProducerRecord<byte[], byte[]> record =
          writer.recordOf(query, views.get(query).of(time, sign, rows, slot));
      return Row.of(record.key(), record.value());
    };
  }
}
