package io.millrace.server;

import java.nio.file.Path;
import java.util.List;

/**
 * What text that is deployed over HTTP may name. All else is denied.
 *
 * @param readable files, and folders with all below them
 * @param writable files, and folders with all below them
 * @param classes Java classes, each with all its methods, or single methods
 * @param variables environment variables
 * @param addresses outside addresses, as {@code https://host:443}, or whole JDBC URLs
 */
public record Permissions(
    List<Path> readable,
    List<Path> writable,
    List<String> classes,
    List<String> variables,
    List<String> addresses) {
  /** Text may read and write streams, and nothing else. */
  public static final Permissions NONE =
      new Permissions(List.of(), List.of(), List.of(), List.of(), List.of());
}
