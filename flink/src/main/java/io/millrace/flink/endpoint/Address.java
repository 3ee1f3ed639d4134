package io.millrace.flink.endpoint;

import io.millrace.api.Endpoint;
import io.millrace.runtime.engine.Place;
import java.io.Serializable;
import java.util.Map;
import org.apache.flink.core.fs.Path;

/** An endpoint that Flink can ship. */
record Address(String connector, String address, Map<String, String> options)
    implements Serializable {
  static Address of(Place place) {
    Endpoint endpoint = place.endpoint();
    return new Address(endpoint.connector(), endpoint.address(), endpoint.options());
  }

  /** Whether a file's address names one of Flink's file systems, as {@code s3://...} does. */
  static boolean isUrl(Place place) {
    return place.endpoint().address().matches("(?s)[a-zA-Z][\\w+.-]+://.*");
  }

  static Path pathOf(Place place) {
    String address = place.endpoint().address();
    return isUrl(place) ? new Path(address) : pathOf(place.directory().resolve(address));
  }

  static Path pathOf(java.nio.file.Path local) {
    return new Path(local.toAbsolutePath().toUri());
  }

  Endpoint endpoint() {
    return new Endpoint(connector, address, options);
  }

  /** Options may be secret. */
  @Override
  public String toString() {
    return endpoint().toString();
  }
}
