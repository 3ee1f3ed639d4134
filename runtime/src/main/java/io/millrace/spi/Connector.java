package io.millrace.spi;

import java.io.IOException;

/**
 * Opens the endpoints of one kind. Connectors are found by {@link java.util.ServiceLoader}.
 *
 * <p>Where the request itself is wrong (an unknown option, a missing file, a column that the data
 * lacks), a connector throws {@link io.millrace.api.DeploymentException}. Messages never hold the
 * value of an option, which may be secret.
 */
public interface Connector {
  /** The word after {@code FROM} and {@code INTO}, in lower case. */
  String name();

  /** Opens an input. All of a deployment's inputs are opened before any of its outputs. */
  Source openSource(SourceRequest request) throws IOException;

  /** Opens an output. */
  Sink openSink(SinkRequest request) throws IOException;
}
