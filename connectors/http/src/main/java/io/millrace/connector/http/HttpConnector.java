package io.millrace.connector.http;

import io.millrace.api.Endpoint;
import io.millrace.spi.Connector;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Reach;
import io.millrace.spi.Retries;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.util.List;

/** {@code INTO HTTP 'https://host/path'}. */
public final class HttpConnector implements Connector {
  @Override
  public String name() {
    return "http";
  }

  @Override
  public Sink openSink(SinkRequest request) {
    EndpointOptions options =
        new EndpointOptions(
            request.endpoint(),
            List.of(
                "method",
                "path",
                "header.*",
                "content_type",
                "body",
                "batch",
                "envelope",
                "timeout",
                "retries",
                "retry_delay",
                "changelog"));
    options.refuseUnwantedChangelogs(request);
    Bodies bodies = new Bodies(options, request.queries());
    return new HttpSink(
        bodies, new Service(options, bodies.contentType()), new Retries(options, request));
  }

  @Override
  public List<Reach> reach(Endpoint endpoint) {
    return List.of(Service.origin(Service.address(endpoint)));
  }
}
