package io.millrace.spi;

import io.millrace.api.Endpoint;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Something outside the engine that an endpoint would use. Whoever runs text that others wrote can
 * ask for these first, and refuse.
 */
public record Reach(Kind kind, String name) {
  /** What a name stands for. */
  public enum Kind {
    /** A path as it was written, which may be relative, a glob or a template. */
    FILE,
    /** Java code, or a setting that can name some. */
    CLASS,
    /** An environment variable. */
    VARIABLE,
    /** A server, as {@code scheme://host:port} in lower case; or else a whole address. */
    ADDRESS
  }

  /**
   * All that a declared endpoint would reach. Nothing is opened, and no variable is read.
   *
   * @throws io.millrace.api.DeploymentException if its connector is unknown or its address is wrong
   */
  public static Set<Reach> of(Endpoint declared) {
    Set<Reach> all = new LinkedHashSet<>(Connector.of(declared).reach(declared));
    Variables.namesIn(declared).forEach(name -> all.add(new Reach(Kind.VARIABLE, name)));
    return all;
  }

  /** A server. */
  public static Reach server(String scheme, String host, int port) {
    return new Reach(Kind.ADDRESS, (scheme + "://" + host + ":" + port).toLowerCase(Locale.ROOT));
  }

  /** Words for a message, without the parts of an address that may be secret. */
  @Override
  public String toString() {
    return switch (kind) {
      case FILE -> "the file " + name;
      case CLASS -> "Java code (" + name + ")";
      case VARIABLE -> "the environment variable " + name;
      case ADDRESS -> "the address " + new Endpoint("", name, Map.of()).shownAddress();
    };
  }
}
