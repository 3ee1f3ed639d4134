package io.millrace.connector.jdbc;

import io.millrace.api.Endpoint;
import io.millrace.spi.Connector;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Reach;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.util.List;

/** {@code FROM JDBC 'jdbc:...'}, and the same after {@code INTO}. */
public final class JdbcConnector implements Connector {
  @Override
  public String name() {
    return "jdbc";
  }

  @Override
  public Source openSource(SourceRequest request) {
    EndpointOptions options =
        new EndpointOptions(
            request.endpoint(), List.of("table", "query", "user", "password", "timeout"));
    return new QuerySource(new Database(options), request);
  }

  @Override
  public Sink openSink(SinkRequest request) throws IOException {
    EndpointOptions options =
        new EndpointOptions(
            request.endpoint(),
            List.of(
                "table", "key", "batch", "user", "password", "timeout", "retries", "retry_delay"));
    return new TableSink(new Database(options), request);
  }

  /** The whole URL, since its parameters can name classes and files, in each driver's own way. */
  @Override
  public List<Reach> reach(Endpoint endpoint) {
    return List.of(new Reach(Reach.Kind.ADDRESS, endpoint.address()));
  }
}
