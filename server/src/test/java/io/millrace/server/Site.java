package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

/** A server on a free port, and calls to it. */
final class Site implements AutoCloseable {
  static final String TOKEN = "open-sesame";

  final Server server;
  private final HttpClient client = HttpClient.newHttpClient();

  Site(Settings settings) throws IOException {
    server = Server.start(settings.log(unused -> {}));
  }

  HttpResponse<String> call(String method, String path, String body) throws Exception {
    return client.send(
        HttpRequest.newBuilder(server.address().resolve(path))
            .header("Authorization", "Bearer " + TOKEN)
            .method(method, BodyPublishers.ofString(body))
            .build(),
        BodyHandlers.ofString());
  }

  HttpResponse<String> withoutToken(String path) throws Exception {
    return client.send(
        HttpRequest.newBuilder(server.address().resolve(path)).build(), BodyHandlers.ofString());
  }

  JsonNode get(String path) throws Exception {
    return Json.MAPPER.readTree(call("GET", path, "").body());
  }

  void deploy(String name, String text) throws Exception {
    HttpResponse<String> answer = call("PUT", "/applications/" + name, text);
    assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 201);
  }

  void send(String stream, String rows) throws Exception {
    call("POST", "/streams/" + stream, rows);
  }

  @Override
  public void close() {
    server.close();
  }
}
