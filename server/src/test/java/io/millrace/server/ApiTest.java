package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.javalin.Javalin;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The API as a whole: its description, its token and its port. */
class ApiTest {
  @AutoClose private static final Served SERVED = new Served();

  private record Call(String method, String path, boolean isOpen) {}

  private static List<Call> described() {
    List<Call> calls = new ArrayList<>();
    for (var path : SERVED.get("/openapi.json").is(200).json().get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        if (!method.getKey().equals("parameters")) {
          calls.add(
              new Call(
                  method.getKey().toUpperCase(Locale.ROOT),
                  path.getKey(),
                  method.getValue().has("security")));
        }
      }
    }
    return calls;
  }

  @Test
  void theDescriptionHasEveryRouteAndNoLooseReference() {
    assertThat(Javalin.create(SERVED.server::routes).unsafe.internalRouter.allHttpHandlers())
        .map(route -> route.endpoint.method.name() + " " + route.endpoint.path)
        .containsExactlyInAnyOrderElementsOf(
            described().stream().map(call -> call.method + " " + call.path).toList());
    JsonNode description = SERVED.get("/openapi.json").json();
    assertThat(description.findValuesAsString("$ref"))
        .isNotEmpty()
        .allMatch(to -> description.at(to.substring(1)).isObject());
  }

  @Test
  void aCallWithoutTheTokenIsRefused() {
    assertThat(described())
        .filteredOn(Call::isOpen)
        .map(Call::path)
        .containsExactlyInAnyOrder("/health", "/", "/console/keywords.json");
    for (Call call : described()) {
      String path = call.path.replace("{name}", "x") + "?token=" + Served.TOKEN;
      HttpRequest.Builder request =
          HttpRequest.newBuilder(SERVED.server.address().resolve(path))
              .method(call.method, HttpRequest.BodyPublishers.noBody());
      int status = call.isOpen ? 200 : 401;
      Served.send(request).is(status);
      for (String wrong :
          List.of("Bearer", "Bearer a-toke", "Bearer a-token2", "Basic a-token", Served.TOKEN)) {
        Served.send(request.setHeader("Authorization", wrong)).is(status);
      }
    }
    Served.send(
            SERVED.request("/applications").setHeader("Authorization", "bearer " + Served.TOKEN))
        .is(200);
  }

  @Test
  void listensOnLoopbackAndSaysWhenItsPortIsTaken() {
    assertThat(SERVED.server.address().getHost()).isEqualTo("127.0.0.1");
    int port = SERVED.server.address().getPort();
    assertThatThrownBy(() -> new Served(settings -> settings.listen("127.0.0.1", port)))
        .hasMessageStartingWith("cannot listen on 127.0.0.1, port " + port);
  }
}
