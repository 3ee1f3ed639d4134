package io.millrace.connector.kafka;

import io.millrace.api.Endpoint;
import io.millrace.spi.Connector;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Reach;
import io.millrace.spi.Recovery;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.util.List;

/** {@code FROM KAFKA 'host:9092/topic'}, and the same after {@code INTO}. */
public final class KafkaConnector implements Connector {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Source openSource(SourceRequest request) throws IOException {
    EndpointOptions options = Topic.inputOptions(request.endpoint());
    return new TopicSource(new Topic(options), options, request);
  }

  @Override
  public Sink openSink(SinkRequest request) throws IOException {
    EndpointOptions options = Topic.outputOptions(request.endpoint());
    Topic topic = new Topic(options);
    Records records = new Records(options, request.queries());
    topic.look(topic::partitions);
    Recovery recovery = request.recovery();
    return recovery == null
        ? new DirectSink(topic, records)
        : new TransactionalSink(topic, records, request, recovery);
  }

  @Override
  public List<Reach> reach(Endpoint endpoint) {
    return TopicAddress.reach(endpoint);
  }
}
