package io.millrace.spi;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Opens the endpoints of one kind. Connectors are found by {@link ServiceLoader}.
 *
 * <p>Where the request itself is wrong (an unknown option, a missing file, a column that the data
 * lacks), a connector throws {@link DeploymentException}. Messages never hold the value of an
 * option, which may be secret.
 */
public interface Connector {
  /** The word after {@code FROM} and {@code INTO}, in lower case. */
  String name();

  /** Opens an input. All of a deployment's inputs are opened before any of its outputs. */
  default Source openSource(SourceRequest request) throws IOException {
    throw new DeploymentException(request.endpoint() + " cannot be read; it only goes after INTO");
  }

  /** Opens an output. */
  default Sink openSink(SinkRequest request) throws IOException {
    throw new DeploymentException(
        request.endpoint() + " cannot be written; it only goes after FROM");
  }

  /**
   * Completes a file that a checkpoint has, and that no query writes any longer, with the rows that
   * it had. A crash may make the next run ask again.
   */
  default void conclude(Endpoint endpoint, Recovery recovery) throws IOException {}

  /** The files, classes and servers that opening the endpoint would use. This opens nothing. */
  default List<Reach> reach(Endpoint endpoint) {
    return List.of(new Reach(Reach.Kind.ADDRESS, name() + ":" + endpoint.address()));
  }

  /**
   * The connector of an endpoint, from the thread's context class loader.
   *
   * @throws DeploymentException if there is none
   */
  static Connector of(Endpoint endpoint) {
    List<String> names = new ArrayList<>();
    for (Connector connector : ServiceLoader.load(Connector.class)) {
      if (connector.name().equals(endpoint.connector())) {
        return connector;
      }
      names.add(connector.name());
    }
    throw new DeploymentException(
        "no connector is named " + endpoint.connector() + "; the class path has " + names);
  }
}
