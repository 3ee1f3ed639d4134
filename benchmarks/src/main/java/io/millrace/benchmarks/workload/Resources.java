package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The queries that the build puts on the class path, some of them from {@code cql-examples}. */
public final class Resources {
  private Resources() {}

  public static String text(String path) {
    try (InputStream in = requireNonNull(Resources.class.getResourceAsStream("/" + path), path)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
