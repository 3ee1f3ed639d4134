package io.millrace.server.status;

import io.millrace.api.Endpoint;
import org.jspecify.annotations.Nullable;

/** A source or a sink as the API gives it, with none of what may be secret. */
record EndpointView(String connector, String address) {
  static @Nullable EndpointView of(@Nullable Endpoint endpoint) {
    return endpoint == null
        ? null
        : new EndpointView(endpoint.connector(), endpoint.shownAddress());
  }
}
