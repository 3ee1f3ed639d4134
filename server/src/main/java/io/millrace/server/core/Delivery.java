package io.millrace.server.core;

import io.millrace.connector.file.FileFormat;
import java.nio.charset.Charset;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What one request brings to a stream. */
public sealed interface Delivery {
  String stream();

  /**
   * Rows as text. With no format, the text decides; the key is the sender's name for the request.
   */
  @SuppressWarnings("ArrayRecordComponent") // a copy of each body would cost speed
  record Rows(
      String stream,
      @Nullable FileFormat format,
      Charset encoding,
      @Nullable String key,
      byte[] body)
      implements Delivery {}

  /** Marks the end of a time when the server was down. It is for no stream. */
  record Restart() implements Delivery {
    @Override
    public String stream() {
      return "";
    }
  }

  record Heartbeat(String stream, Instant time) implements Delivery {}
}
