package io.millrace.server.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.UnsupportedMediaTypeResponse;
import io.millrace.api.Type;
import io.millrace.connector.file.FileFormat;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import io.millrace.server.core.Bodies;
import io.millrace.server.core.Delivery;
import io.millrace.server.core.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The calls that send streams their rows and heartbeats. */
public record StreamRoutes(Ingest ingest, Bodies bodies) {
  private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset=\"?([^\";\\s]+)");
  private static final String HEARTBEAT = "{\"time\": \"2024-03-01T09:00:00Z\"}";

  record Beat(@Nullable String time) {}

  public void addTo(RoutesConfig routes) {

    routes.post("/streams/{name}", call -> bodies.read(call, body -> send(call, body)));
    routes.post("/streams/{name}/heartbeat", call -> bodies.read(call, body -> beat(call, body)));
  }

  private void send(Context call, byte[] body) throws IOException {
    if (body.length == 0) {
      throw new BadRequestResponse(
          "the body is empty; send a JSON object, an array, JSON Lines or CSV");
    }
    answer(
        call,
        ingest.take(
            new Delivery.Rows(
                call.pathParam("name"), format(call), encoding(call), key(call), body)));
  }

  private static void answer(Context call, Receipt.Answer answer) {
    call.status(answer.status()).contentType(ContentType.JSON).result(answer.json());
  }

  private static @Nullable String key(Context call) {
    String key = call.header("Idempotency-Key");
    return key == null || key.isEmpty() ? null : key;
  }

  /** Clients send many types by default, so one that says nothing leaves it to the text. */
  private static @Nullable FileFormat format(Context call) {
    String type = contentType(call).split(";", 2)[0];
    return switch (type.strip().toLowerCase(Locale.ROOT)) {
      case "text/csv" -> FileFormat.CSV;
      case "text/tab-separated-values" -> FileFormat.TSV;
      case "application/json" -> FileFormat.JSON;
      case "application/x-ndjson", "application/jsonl" -> FileFormat.JSONL;
      case "multipart/form-data" ->
          throw new UnsupportedMediaTypeResponse("send the rows as the body itself, not in a form");
      default -> null;
    };
  }

  private static String contentType(Context call) {
    return requireNonNullElse(call.header(Header.CONTENT_TYPE), "");
  }

  private static Charset encoding(Context call) {
    Matcher named = CHARSET.matcher(contentType(call));
    try {
      return named.find() ? Charset.forName(named.group(1)) : UTF_8;
    } catch (IllegalArgumentException e) {
      throw new UnsupportedMediaTypeResponse("the charset of the Content-Type is not known");
    }
  }

  private void beat(Context call, byte[] body) throws IOException {
    String time = Json.read(body, Beat.class, HEARTBEAT).time();
    if (time == null) {
      throw Json.unlike(HEARTBEAT);
    }
    answer(call, ingest.take(new Delivery.Heartbeat(call.pathParam("name"), instant(time))));
  }

  private static Instant instant(String time) {
    try {
      return Ticks.toInstant(
          (Long) requireNonNull(Texts.parse(Type.TIMESTAMP, time, ZoneOffset.UTC)));
    } catch (ValueException e) {
      throw Json.unlike(HEARTBEAT);
    }
  }
}
