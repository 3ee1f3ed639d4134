package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.core.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** A server on loopback with a clock that the test moves, and a client that has its token. */
final class Served implements AutoCloseable {
  static final String TOKEN = "a-token";
  static final Instant START = Instant.parse("2024-03-01T09:00:00Z");
  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final List<String> log = new CopyOnWriteArrayList<>();
  final Server server;
  private volatile Instant now = START;

  record Reply(int status, String body) {
    Reply is(int expected) {
      assertThat(status).as(body).isEqualTo(expected);
      return this;
    }

    JsonNode json() {
      return Json.MAPPER.readTree(body);
    }

    String error() {
      return json().path("error").asString();
    }
  }

  Served() {
    this(settings -> {});
  }

  Served(Consumer<Settings> change) {
    this(Duration.ZERO, change);
  }

  Served(Duration sinceStart, Consumer<Settings> change) {
    pass(sinceStart);
    Settings settings = new Settings(TOKEN).clock(() -> now).log(log::add);
    change.accept(settings);
    try {
      server = Server.start(settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(server.address().resolve(path))
        .header("Authorization", "Bearer " + TOKEN);
  }

  static Reply send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Reply(response.statusCode(), response.body());
  }

  /** Headers come as names and values in turn. */
  Reply call(String method, String path, byte[] body, String... headers) {
    HttpRequest.Builder request =
        request(path).method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    return send(headers.length == 0 ? request : request.headers(headers));
  }

  Reply get(String path) {
    return send(request(path));
  }

  Reply post(String path, String body, String... headers) {
    return call("POST", path, body.getBytes(UTF_8), headers);
  }

  Reply put(String application, String text) {
    return call("PUT", "/applications/" + application, text.getBytes(UTF_8));
  }

  Reply delete(String application) {
    return send(request("/applications/" + application).DELETE());
  }

  /** A relation's rows, without their time. */
  List<String> snapshot(String query) {
    List<String> rows = new ArrayList<>();
    get("/queries/" + query + "/snapshot")
        .is(200)
        .json()
        .forEach(row -> rows.add(timeless(row.toString())));
    return rows;
  }

  static String timeless(String row) {
    return row.replaceFirst("\"_time\":\"[^\"]*\",", "");
  }

  /** Returns once no result can be missed. */
  Events results(String query) {
    var response =
        CLIENT
            .sendAsync(
                request("/queries/" + query + "/results").build(),
                HttpResponse.BodyHandlers.ofInputStream())
            .join();
    assertThat(response.headers().firstValue("Content-Type").orElse(""))
        .startsWith("text/event-stream");
    return new Events(new BufferedReader(new InputStreamReader(response.body(), UTF_8)));
  }

  record Events(BufferedReader lines) implements AutoCloseable {
    /** The next event: its name if it has one, and its data without the time. */
    String next() throws IOException {
      StringBuilder event = new StringBuilder();
      for (String line = lines.readLine();
          !line.isEmpty() || event.isEmpty();
          line = lines.readLine()) {
        event.append(line.replaceFirst("^(event: |data: |:.*)", ""));
      }
      return timeless(event.toString());
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
