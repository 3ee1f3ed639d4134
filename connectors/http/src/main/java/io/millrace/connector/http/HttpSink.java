package io.millrace.connector.http;

import io.millrace.api.Row;
import io.millrace.spi.Retries;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;

/** Sends rows in order, one request at a time. It holds no more than one batch. */
final class HttpSink implements Sink {
  /** A batch goes out once it has so many characters, however few its rows are. */
  private static final int MAX_CHARACTERS = 1 << 20;

  private final Bodies bodies;
  private final Service service;
  private final Retries retries;
  private final List<String> batch = new ArrayList<>();
  private long characters;

  HttpSink(Bodies bodies, Service service, Retries retries) {
    this.bodies = bodies;
    this.service = service;
    this.retries = retries;
  }

  @Override
  public void write(int query, Row row) throws IOException {
    String text = bodies.of(query, row);
    batch.add(text);
    characters += text.length();
    if (batch.size() == bodies.batchSize() || characters >= MAX_CHARACTERS) {
      flush();
    }
  }

  @Override
  public void flush() throws IOException {
    if (!batch.isEmpty()) {
      HttpRequest request = service.request(bodies.join(batch));
      retries.deliver(batch.size(), () -> service.send(request));
      batch.clear();
      characters = 0;
    }
  }

  @Override
  public void commit() throws IOException {
    flush();
  }

  @Override
  public void close() {}
}
