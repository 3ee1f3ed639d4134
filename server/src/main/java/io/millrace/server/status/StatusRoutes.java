package io.millrace.server.status;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.millrace.api.RecentRejection;
import io.millrace.api.Rejection;
import io.millrace.server.application.Applications;
import io.millrace.server.core.Core;
import io.millrace.server.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The calls that show what streams and queries are doing, and what they have rejected. */
public record StatusRoutes(Applications applications, Core core) {
  record Status(List<StreamView> streams, List<QueryView> queries) {}

  record RejectionView(
      long number,
      String time,
      String source,
      long position,
      @Nullable String query,
      String reason,
      String detail,
      String raw) {
    static RejectionView of(RecentRejection recent) {
      Rejection row = recent.rejection();
      return new RejectionView(
          recent.number(),
          recent.time().toString(),
          row.source(),
          row.position(),
          row.query(),
          StreamView.word(row.reason()),
          row.detail(),
          row.raw());
    }
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/status", this::status);
    routes.get("/streams", call -> call.json(overview().streams()));
    routes.get("/streams/{name}", call -> call.json(overview().stream(call.pathParam("name"))));
    routes.get("/queries", call -> call.json(overview().queries()));
    routes.get("/queries/{name}", this::query);
    routes.get("/rejections", this::rejections);
  }

  private Overview overview() throws InterruptedException {
    return core.look(() -> new Overview(applications.all()));
  }

  private void status(Context call) throws InterruptedException {
    Overview overview = overview();
    call.json(new Status(overview.streams(), overview.queries()));
  }

  private void query(Context call) throws InterruptedException {
    QueryView query = core.look(() -> Overview.query(applications.all(), call.pathParam("name")));
    OperatorView plan = query.plan() == null ? null : OperatorView.of(query.plan());
    call.json(Json.MAPPER.<ObjectNode>valueToTree(query).putPOJO("plan", plan));
  }

  private void rejections(Context call) throws InterruptedException {
    call.json(
        core.look(core.engine()::recentRejections).stream()
            .map(RejectionView::of)
            .filter(row -> matches(call.queryParam("source"), row.source()))
            .filter(row -> matches(call.queryParam("query"), row.query()))
            .toList());
  }

  private static boolean matches(@Nullable String wanted, @Nullable String name) {
    return wanted == null || wanted.equalsIgnoreCase(name);
  }
}
