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

  /** The address without what may be secret in a URL: a user, parameters, and a web hook's path. */
  public String shownAddress() {
    return connector.equals("file")
        ? address
        : address
            .replaceFirst("(?s)^([\\w:]*//|\\w+:)[^?;]*@", "$1")
            .replaceFirst("(?s)([?;#]|[:(,]\\w+=).*", "")
            .replaceFirst("(?is)^(https?://[^/]*)/.+", "$1/...");
  }

  /** Leaves out the options, and whatever else may be secret. */
  @Override
  public String toString() {
    return connector + " '" + shownAddress() + "'";
  }
}
