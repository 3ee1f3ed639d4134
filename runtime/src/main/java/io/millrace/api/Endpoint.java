package io.millrace.api;

import java.util.Map;

/**
 * Where rows come from or go to: {@code <connector> '<address>' WITH (options)}.
 *
 * @param connector the connector's name, in lower case
 * @param options by their names in lower case
 */
public record Endpoint(String connector, String address, Map<String, String> options) {
  /** Binds an input or an output to nothing, in place of its {@code FROM} or {@code INTO}. */
  public static final Endpoint NONE = new Endpoint("", "", Map.of());

  /** Copies the options. */
  public Endpoint {
    options = Map.copyOf(options);
  }

  /** A file; {@code -} is standard input or output. */
  public static Endpoint file(String path) {
    return new Endpoint("file", path, Map.of());
  }

  /** Leaves out the options, which may be secret. */
  @Override
  public String toString() {
    return connector + " '" + address + "'";
  }
}
