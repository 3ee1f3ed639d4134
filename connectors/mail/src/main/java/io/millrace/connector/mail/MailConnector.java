package io.millrace.connector.mail;

import io.millrace.api.Endpoint;
import io.millrace.spi.Connector;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Reach;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.util.List;

/** {@code INTO MAIL 'smtp://host:587'}: one mail for each row. */
public final class MailConnector implements Connector {
  @Override
  public String name() {
    return "mail";
  }

  @Override
  public Sink openSink(SinkRequest request) {
    EndpointOptions options =
        new EndpointOptions(
            request.endpoint(),
            List.of(
                "from",
                "to",
                "subject",
                "body",
                "user",
                "password",
                "starttls",
                "timeout",
                "retries",
                "retry_delay",
                "changelog"));
    options.refuseUnwantedChangelogs(request);
    return MailSink.open(options, request);
  }

  @Override
  public List<Reach> reach(Endpoint endpoint) {
    Relay relay = Relay.of(endpoint);
    return List.of(Reach.server(relay.protocol(), relay.host(), relay.port()));
  }
}
