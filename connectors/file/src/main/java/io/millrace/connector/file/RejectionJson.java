package io.millrace.connector.file;

import io.millrace.api.Rejection;
import java.io.ByteArrayOutputStream;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes rejected rows as JSON Lines. */
public final class RejectionJson {
  private static final JsonFactory JSON = new JsonFactory();

  private RejectionJson() {}

  public static byte[] line(Rejection rejection) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), line)) {
      json.writeStartObject();
      json.writeStringProperty("source", rejection.source());
      json.writeNumberProperty("position", rejection.position());
      json.writeStringProperty("query", rejection.query());
      json.writeStringProperty("reason", rejection.reason().name().toLowerCase(Locale.ROOT));
      json.writeStringProperty("detail", rejection.detail());
      json.writeStringProperty("raw", rejection.raw());
      json.writeEndObject();
      json.writeRaw('\n');
    }
    return line.toByteArray();
  }
}
